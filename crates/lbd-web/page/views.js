// The questions, by the names that they have in addresses and reports.

import { connect } from "./view-connect.js";
import { discover } from "./view-discover.js";
import { ideas } from "./view-ideas.js";
import { paper } from "./view-paper.js";
import { review } from "./view-review.js";
import { search } from "./view-search.js";
import { story } from "./view-story.js";
import { validate } from "./view-validate.js";

/** An answer's type goes by its view's name, which is known only when the page runs. */
export const views = new Map(
  /** @type {[string, View<unknown>][]} */ (
    Object.entries({ search, discover, connect, story, review, ideas, validate, paper })
  ),
);
