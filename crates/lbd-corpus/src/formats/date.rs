//! The year in a date, however it is spelled.

use std::ops::RangeInclusive;
use std::time::{SystemTime, UNIX_EPOCH};

use unicode_normalization::UnicodeNormalization;

use crate::Problem;

const YEARS: RangeInclusive<i32> = 1400..=2200;
const DAYS_A_YEAR: f64 = 365.2425;

/// Which end of a date such as "03-04-05" is its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 2003.
    YearFirst,
    /// 2005.
    YearLast,
}

/// The first four-digit year in `text`.
pub(super) fn four_digit_year(text: &str) -> Option<i32> {
    numbers(text)
        .filter(|number| number.len() == 4)
        .filter_map(|number| number.parse().ok())
        .find(|year| YEARS.contains(year))
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

/// The year of a date, or `None` if it names none ("n.d.", "in press").
pub(super) fn year_of(date: &str, order: Option<DateOrder>) -> Result<Option<i32>, Problem> {
    let date = &date.nfkc().collect::<String>();
    if let Some(year) = four_digit_year(date) {
        return Ok(Some(year));
    }
    // The time of day holds no year.
    let day = date
        .split_whitespace()
        .take_while(|word| !word.contains(':') || word.contains('T'))
        .collect::<Vec<_>>()
        .join(" ");
    let parts: Vec<&str> = numbers(&day).collect();
    let value = |digits: &str| digits.parse::<i64>().unwrap_or(0);
    let plausible = |year: i64| i32::try_from(year).ok().filter(|year| YEARS.contains(year));
    let after = |epoch: f64, days: f64| plausible((epoch + days / DAYS_A_YEAR) as i64);
    let has_month_name = day.contains(char::is_alphabetic);
    Ok(match parts[..] {
        // "1,979", as a spreadsheet formats a number.
        [thousands, rest, ..] if thousands.len() == 1 && rest.len() == 3 => {
            plausible(value(thousands) * 1000 + value(rest))
        }
        [digits, ..] if matches!(digits.len(), 6 | 8 | 12 | 14) => {
            plausible(value(&digits[..4])).or_else(|| plausible(value(&digits[digits.len() - 4..])))
        }
        [serial, ..] if serial.len() == 5 => Some(spreadsheet_year(value(serial))),
        [seconds, ..] if matches!(seconds.len(), 9 | 10) => after(1970.0, value(seconds) as f64 / 86_400.0),
        [first, .., last] | [first @ last] if last.len() == 2 || first.len() == 2 => {
            let (first, last) = (value(first), value(last));
            let two_digits = match order {
                Some(DateOrder::YearFirst) => first,
                Some(DateOrder::YearLast) => last,
                None if first > 31 => first,
                // "Jul 13" names a day; "Jul-13" is how a spreadsheet shows July 2013.
                None if parts.len() == 1 && has_month_name && last <= 31 && !day.contains(['-', '\'']) => {
                    return Ok(None);
                }
                None if last > 31 || first == last || has_month_name || day.contains(['/', '.']) => last,
                None => return Err(Problem::AmbiguousDate(date.to_owned())),
            };
            (two_digits > 0 || parts.len() > 1).then(|| latest_year_ending_in(two_digits as i32 % 100))
        }
        _ => None,
    })
}

/// The year of a spreadsheet's serial date, which counts days from 30 December 1899.
fn spreadsheet_year(serial: i64) -> i32 {
    // Every fourth year from 1901 to 2099 is a leap year, and 1 January 1901 is day 367.
    (1901 + (4 * (serial - 367) + 3) / 1461) as i32
}

/// The year by the system's clock, give or take a day.
pub(crate) fn this_year() -> i32 {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    1970 + (seconds / 86_400.0 / DAYS_A_YEAR) as i32
}

/// Papers are dated at most a year ahead.
fn latest_year_ending_in(two_digits: i32) -> i32 {
    let next_year = this_year() + 1;
    next_year - (next_year - two_digits).rem_euclid(100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_year() {
        let dates = [
            "1998",
            "1998.0",
            "1,998",
            "1998 Dec-1999 Jan",
            "31/12/1998",
            "1998-12-31T10:00:00Z",
            "19981231",
            "31121998",
            "Winter 1998",
            "31-Dec-98",
            "12/31/98 10:30",
            "98-12-31",
            "'98",
            "35796",
            "36160",
            "900000000",
        ];
        for date in dates {
            assert_eq!(year_of(date, None), Ok(Some(1998)), "{date}");
        }
    }

    #[test]
    fn a_date_may_name_no_year() {
        for date in ["", "n.d.", "in press", "Jul 13", "0", "0000"] {
            assert_eq!(year_of(date, None), Ok(None), "{date}");
        }
    }

    #[test]
    fn an_ambiguous_date_needs_its_order() {
        assert_eq!(year_of("03-04-05", None), Err(Problem::AmbiguousDate("03-04-05".into())));
        assert_eq!(year_of("03-04-05", Some(DateOrder::YearFirst)), Ok(Some(2003)));
    }
}
