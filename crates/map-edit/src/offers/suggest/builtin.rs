//! A built-in rule cannot be edited. What can be suggested is a setting in `config.toml`, or a rule of one's own.

use handrail_analysis::{Facts, parse};
use handrail_base::document::{Document, Fault, Syntax};
use handrail_engine::builtin::{Settings, Shipped, Takes};
use handrail_engine::map::{Response, Rule, Source};
use handrail_engine::{OverrideVerdict, builtin, decide};
use jiff::Timestamp;
use serde_json::json;

use super::steps::List;
use super::{Draft, Suggestion, clauses, report, steps, touched};
use crate::offers::{Offer, OfferCase, OfferSubject, Reported, example};
use crate::{Result, quote, refuse, refused};

const OWN_MAP: (&str, &str) = ("my-rules", "My rules");

/// The error says why there is nothing to offer.
pub fn offer(
    about: Reported,
    verdict: OverrideVerdict,
    case: OfferCase,
    settings: &Settings,
    now: Timestamp,
) -> Result<Offer> {
    let (shipped, rule) = find(settings, &about.map, &about.rule)?;
    if verdict == OverrideVerdict::Right {
        return refuse("A built-in rule takes no examples, so there is nothing to suggest.");
    }
    if verdict != OverrideVerdict::Missed && about.map == builtin::ID && rule.id.starts_with("self-") {
        return refuse("That rule protects Handrail itself, so no change to it is suggested.");
    }
    let mut as_shipped = Settings::default();
    as_shipped.optional.extend((shipped.takes == Some(Takes::Flag)).then(|| (about.map.clone(), Vec::new())));
    let is_only_off = !fires(settings, &rule, &case) && fires(&as_shipped, &rule, &case);
    if verdict != OverrideVerdict::Missed || is_only_off {
        return Ok(Offer::of_report(about, verdict, case, now));
    }
    let place = example::place(&case);
    let exact: Vec<_> = clauses::exact(&case.action, &place, false).into_iter().map(|it| it.source).collect();
    if exact.is_empty() {
        return refuse("No rule can be derived from this case. Write one of your own for it.");
    }
    let own = json!({
        "id": format!("also-{}", rule.id), "text": rule.text, "response": rule.response, "fix": rule.fix,
        "on": [case.action.operation.kind()], "access": "any", "when": exact.join(" || "), "breaks": [case.action],
    });
    let why = format!("{} missed this. A built-in rule cannot be widened, but one of yours can catch it.", about.key());
    Ok(Offer::new_rule(&json!([rule.id, exact]).to_string(), Source::User, OWN_MAP, own, &why, vec![case], now))
}

fn find(settings: &Settings, map: &str, rule: &str) -> Result<(Shipped, Rule)> {
    let shipped = settings.shipped().ok().into_iter().flatten().find(|shipped| shipped.map.id == map);
    let rule = shipped.as_ref().and_then(|shipped| shipped.map.rules.iter().find(|it| it.id == rule));
    shipped
        .zip(rule)
        .ok_or_else(|| refused("It comes from a setting or a flag, and not from a map, so no change is suggested."))
}

fn fires(settings: &Settings, rule: &Rule, case: &OfferCase) -> bool {
    let (maps, place) = (settings.maps().unwrap_or_default(), example::place(case));
    decide(&parse(&case.action, &place), &maps, &Facts::default()).findings.iter().any(|it| it.rule == rule.id)
}

/// Reads the text of `config.toml`.
pub type ReadSettings = fn(&str) -> Result<Settings>;

/// `text` is that of `config.toml`.
pub fn suggest(offer: &Offer, text: &str, read: ReadSettings) -> Suggestion {
    Suggestion::of(offer, text, |Suggestion { before, rule_text, drafts, notes }| {
        let settings = read(before)?;
        let (shipped, rule) = find(&settings, &offer.map, offer.rule())?;
        let (case, map) = (offer.cases.last().ok_or_else(|| refused("The offer has no case."))?, offer.map.as_str());
        *rule_text = Some(rule.text.clone());
        if matches!(offer.subject, OfferSubject::Report { breaks: true, .. }) {
            let (text, now) = edited(before, read, |file| {
                if settings.response(&rule).is_none() {
                    file.remove(&file.as_spelled(&["builtin", &rule.id]))?;
                }
                if shipped.is_on { Ok(()) } else { file.set(&file.as_spelled(&["optional", map]), &json!(true)) }
            })?;
            if text == *before || !fires(&now, &rule, case) {
                return refuse("The rule is on now, so there is no setting left to change.");
            }
            drafts.push(Draft { is_for_kind: false, summary: "Switch the rule on.".to_owned(), text });
        } else {
            let response =
                settings.response(&rule).filter(|_| shipped.is_on).ok_or_else(|| refused("The rule is off now."))?;
            drafts.extend(allowing(before, read, &shipped, &rule, case).filter(|_| fires(&settings, &rule, case)));
            let softer = report::softer(response);
            let word = softer.map_or("off", Response::name);
            let (text, now) =
                edited(before, read, |file| file.set(&file.as_spelled(&["builtin", &rule.id]), &json!(word)))?;
            let summary =
                softer.map_or("Switch the rule off.".to_owned(), |_| format!("Soften the whole rule to `{word}`."));
            drafts.extend((now.response(&rule) == softer).then_some(Draft { is_for_kind: false, summary, text }));
        }
        notes.push("A built-in rule takes no exceptions or examples. Only its settings can change.".to_owned());
        Ok(())
    })
}

/// For an optional map with a list of what is allowed.
fn allowing(text: &str, read: ReadSettings, shipped: &Shipped, rule: &Rule, case: &OfferCase) -> Option<Draft> {
    let list = match shipped.takes? {
        Takes::Paths => List::Paths,
        Takes::Hosts => List::Hosts,
        Takes::Flag => return None,
    };
    let with = |entries: &[String]| {
        edited(text, read, |file| {
            let at = file.as_spelled(&["optional", &shipped.map.id]);
            entries.iter().try_for_each(|entry| file.push_spelled(&at, &quote::quoted(entry)))
        })
    };
    let touched = touched::patterns(list, &case.action, &example::place(case));
    let entries = steps::fewest(touched, |entries| with(entries).is_ok_and(|(_, now)| !fires(&now, rule, case)))?;
    Some(Draft {
        is_for_kind: false,
        summary: format!("Add {} to what is allowed.", entries.join(", ")),
        text: with(&entries).ok()?.0,
    })
}

fn edited(
    text: &str,
    read: ReadSettings,
    edit: impl FnOnce(&mut Document) -> std::result::Result<(), Fault>,
) -> Result<(String, Settings)> {
    let mut file = Document::parse(text.as_bytes(), Syntax::Toml)?;
    edit(&mut file).map_err(|fault| refused(format!("config.toml cannot be changed: {fault}.")))?;
    let text = String::from_utf8_lossy(&file.bytes()).into_owned();
    read(&text).map(|settings| (text, settings))
}
