//! What the hub does with a model: precedents, and images.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Session, agree, kept, learning, open_offers};
use crate::support::model::{Reply, Scripted};
use crate::support::{Run, Sandbox, assert_mentions, eventually};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and the rest";
const TIDY: &str = "[[rule]]\nid = 'tidy'\ntext = 'Code is tidy.'\nresponse = 'stop'\non = ['edit']\njudge = true";

#[test]
fn a_correction_that_is_no_rule_reaches_the_judge_with_an_action_of_its_sort() {
    let (sandbox, model) = (learning(), Scripted::start(|_| Reply::complies()));
    let session = Session(&sandbox, "a");
    session.write("src/a.py", "print(total)");
    assert_eq!(session.correct("No, log it at debug level.")["offer"], Value::Null);
    model.set_up(&sandbox);
    sandbox.write(".handrail/maps/tidy.toml", TIDY);
    let _hub = sandbox.start_hub();
    let judge_hears_of_it = |path: &str| {
        let before = model.requests().len();
        session.write(path, "print(count)");
        model.requests()[before].body.to_string().contains("log it at debug level")
    };
    assert!(judge_hears_of_it("src/b.py") && !judge_hears_of_it("src/b.css"));
    sandbox.handrail(&["corrections", "off"]).run().succeeded();
    assert!(!judge_hears_of_it("src/c.py"));
}

#[track_caller]
fn newest_image(sandbox: &Sandbox) -> Value {
    eventually("the image", || Some(kept(sandbox).pop()?["image"].take()).filter(|image| image["source"].is_null()))
}

#[test]
fn an_image_is_described_by_the_hub_and_kept_only_by_choice() {
    let seen = json!({"properties": ["Buttons have 8px corners.", "The footer names dana@example.com"]});
    let (sandbox, model) = (learning(), Scripted::start(move |_| Reply::Json(seen.clone())));
    let session = Session(&sandbox, "a");
    let shot = sandbox.write("Screen Shot.png", PNG);
    model.set_up(&sandbox);
    session.write("a.css", "a { border-radius: 0 }");
    let correction = session.correct(&format!("'{}' Always make buttons look like this", shot.display()));
    assert_eq!(correction["words"], "Always make buttons look like this [image]");
    assert_eq!((model.requests().len(), open_offers(&sandbox).len()), (0, 0), "the hook asks no model");

    let _hub = sandbox.start_hub();
    let properties = json!(["Buttons have 8px corners", "The footer names [email]"]);
    assert_eq!(
        newest_image(&sandbox),
        json!({"source": null, "properties": properties, "problem": null, "copy": null})
    );
    assert_mentions(model.requests()[0].images()[0], &[&STANDARD.encode(PNG)]);
    let offer = eventually("the offer", || open_offers(&sandbox).pop());
    let shown = sandbox.handrail(&["offers", "show", offer["id"].as_str().unwrap()]).run().stdout;
    assert_mentions(&shown, &["The image shows: Buttons have 8px corners"]);

    sandbox.write("project/notes.png", "a private text");
    session.correct("No, as in @notes.png");
    assert_mentions(newest_image(&sandbox)["problem"].as_str().unwrap(), &["not a PNG"]);

    agree(&sandbox, "corrections on --images keep");
    session.correct("[Image #1] no, like this");
    let image = json!({"type": "image", "source": {"type": "base64", "data": STANDARD.encode(PNG)}});
    sandbox.write(
        "transcript.jsonl",
        json!({"message": {"content": [{"type": "text", "text": "[Image #1]"}, image]}}).to_string(),
    );
    let copy = newest_image(&sandbox)["copy"].as_str().unwrap().to_owned();
    assert_eq!(fs::read(&copy).unwrap(), PNG);

    agree(&sandbox, "corrections on --images off");
    assert!(!fs::exists(&copy).unwrap());
    let unopened = session.correct(r"Not like that, see ~/Screen\ Shot.png");
    assert_eq!((&unopened["words"], &unopened["image"]), (&json!("Not like that, see [image]"), &Value::Null));
    assert_eq!(model.requests().len(), 2);
}
