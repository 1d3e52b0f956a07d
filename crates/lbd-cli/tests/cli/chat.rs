//! `ideas --llm`, against servers that misbehave as real ones do.

use std::process::Output;

use serde_json::{Value, json};

use crate::ideas::{CONTEXT, desk};
use crate::mock::{Reply, Request, Server, ok, status};
use crate::{Desk, column, succeeded};

const KEY: &str = "sk-very-secret";
/// It shares no word with any paper, since the tiny encoder finds all sentences alike.
const NEW: &str = "Let zebras graze [Smith 2020].";

fn said(content: &str, finish_reason: &str) -> Reply {
    ok(json!({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}))
}

fn run(desk: &Desk, server: &Server, more: &[&str]) -> Output {
    let args = ["ideas", "tagging", "--context", CONTEXT, "--top", "1", "--json", "--llm", &server.address];
    let default = if more.contains(&"--concepts") { &[][..] } else { &["--concepts", "untrained"] };
    desk.command(&[&args, default, more].concat())
        .env("LBD_LLM_KEY", KEY)
        .env("OPENAI_API_KEY", "other")
        .output()
        .unwrap()
}

fn ask(desk: &Desk, server: &Server, more: &[&str]) -> Value {
    serde_json::from_str(&succeeded(run(desk, server, &[&["--llm-model", "small"], more].concat()))).unwrap()
}

fn failure(desk: &Desk, answer: impl Fn(&Request, usize) -> Reply + Send + 'static) -> String {
    let output = run(desk, &Server::start(answer), &["--llm-model", "small"]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn bodies(server: &Server) -> Vec<Value> {
    server
        .requests("/v1/chat/completions")
        .iter()
        .map(|request| serde_json::from_str(&request.body).unwrap())
        .collect()
}

#[test]
fn a_busy_server_is_waited_for_and_cut_or_empty_replies_and_reasoning_are_passed_over() {
    let server = Server::start(|request, number| match number {
        _ if request.path == "/v1/models" => ok(json!({"data": [{"id": "only"}]})),
        1 => status(429, "slow down"),
        2 => status(503, "loading"),
        3 => said("Half an id", "length"),
        4 => ok(
            json!({"choices": [{"message": {"content": null, "reasoning_content": "Hm."}, "finish_reason": "stop"}]}),
        ),
        _ => said(&format!("<think>Hm.</think>\n\n{NEW}"), "stop"),
    });
    let answer: Value = serde_json::from_str(&succeeded(run(&desk(), &server, &[]))).unwrap();
    assert_eq!((column(&answer["ideas"], "text"), &answer["generator"]), (vec![NEW], &json!("only")));
    assert!(column(&answer["ideas"][0]["sources"], "id").iter().all(|id| "abcdfg".contains(id)));
    assert!(bodies(&server).iter().all(|body| body["model"] == "only" && body.get("n").is_none()));
    assert!(server.requests("").iter().all(|request| request.authorization == format!("Bearer {KEY}")));
}

#[test]
fn a_copy_is_shown_what_it_copies_and_is_revised() {
    let server =
        Server::start(|_, number| said(if number == 0 { "Noisy labels hurt tagging." } else { NEW }, "stop"));
    let idea = &ask(&desk(), &server, &[])["ideas"][0];
    assert_eq!((&idea["text"], &idea["revisions"]), (&json!(NEW), &json!(1)));
    assert!(
        bodies(&server)[1]["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap()
            .contains(CONTEXT)
    );
}

#[test]
fn the_prompt_holds_the_examples_and_neighbours_that_were_asked_for() {
    let desk = desk();
    let messages = |more: &[&str]| {
        let server = Server::start(|_, _| said(NEW, "stop"));
        ask(&desk, &server, more);
        bodies(&server)[0]["messages"].as_array().unwrap().clone()
    };
    let zero = messages(&["--shots", "zero", "--neighbours", "none"]);
    assert!(zero.len() == 1 && !zero[0].to_string().contains("bootstrapping"));
    let cited = messages(&["--shots", "zero", "--neighbours", "graph,citations", "--cites", "g"]);
    assert!(cited[0].to_string().contains("bootstrapping; Paper g"));
    assert_eq!(["random", "nearest"].map(|shots| messages(&["--shots", shots]).len()), [11; 2]);

    let server = Server::start(|_, number| said(["Voting.", "pruning", "**voting**"][number % 3], "stop"));
    assert_eq!(
        column(&ask(&desk, &server, &["--concepts", "llm"])["concepts"], "concept"),
        ["Voting", "pruning"]
    );
}

#[test]
fn each_fault_is_named_and_the_key_goes_nowhere_else() {
    let desk = desk();
    let refused = failure(&desk, |_, _| status(401, format!("bad key {KEY}")));
    assert!(refused.contains("401") && !refused.contains("secret"), "{refused}");
    assert!(failure(&desk, |_, _| said("Hm, let me", "length")).contains("raise the limit"));
    let cut = json!({"choices": [{"message": {"content": NEW}}], "usage": {"prompt_tokens": 8}});
    assert!(failure(&desk, move |_, _| ok(&cut)).contains("cut the prompt to 8 tokens"));

    let elsewhere = Server::start(|_, _| said(NEW, "stop"));
    let location = Some(format!("{}/v1/chat/completions", elsewhere.address));
    assert!(
        failure(&desk, move |_, _| Reply { location: location.clone(), ..status(302, "") }).contains("302")
    );
    assert!(elsewhere.requests("").is_empty());

    let several = Server::start(|_, _| ok(json!({"data": [{"id": "big"}, {"id": "small"}]})));
    assert!(String::from_utf8(run(&desk, &several, &[]).stderr).unwrap().contains("offers big, small"));
    assert!(desk.error(&["ideas", "tagging", "--llm", "localhost"]).contains("must start with http"));
}
