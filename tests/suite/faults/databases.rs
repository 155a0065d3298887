//! Damage to the activity index and the spend ledger.

use std::fs;
use std::path::Path;

use handrail_home::Home;
use handrail_journal::index::{Activity, ActivityFilter};

use super::dice::{Dice, rounds};
use super::story::Story;
use crate::spend::{SELLER, paid};
use crate::support::desktop::Desktop;
use crate::support::mcp::{Guard, text};
use crate::support::namespace::Clock;
use crate::support::window::Window;
use crate::support::{Sandbox, assert_mentions};

pub const PAGE: usize = 4096;

/// Puts noise in each page of the file in turn, and leaves it whole.
fn with_each_page_damaged(file: &Path, dice: &mut Dice, mut look: impl FnMut()) {
    let whole = fs::read(file).unwrap();
    for page in 0..whole.len() / PAGE {
        let mut damaged = whole.clone();
        dice.scribble(&mut damaged[page * PAGE..][..PAGE]);
        fs::write(file, damaged).unwrap();
        look();
    }
    fs::write(file, whole).unwrap();
}

#[test]
fn a_damaged_ledger_lets_no_payment_past_the_limit_and_holds_up_nothing_else() {
    rounds(|dice| {
        let mut sandbox = Sandbox::with_house_rules();
        let _far_from_midnight = Clock::of(&mut sandbox);
        sandbox.write(".handrail/config.toml", format!("[spend]\ntrusted = ['{SELLER}']\nmax_daily = '0.10'"));
        let ledger = sandbox.home.join(".handrail/state/spend/ledger.sqlite");
        let _hub = sandbox.start_hub();
        // `cat` sends back what reaches it.
        let mut guard = Guard::named(&sandbox, "shop", &["--fail-open"], &["cat"]);
        guard.client.send(paid(1, 10));
        assert_eq!(guard.client.receive()["method"], "tools/call");
        let mut refusal = || {
            guard.client.send(paid(2, 1));
            text(&guard.client.receive())
        };

        let (mut story, mut told_of_damage) = (Story::at_terminal(&sandbox), 0);
        story.crowd(dice, |_, dice| {
            with_each_page_damaged(&ledger, dice, || {
                let said = refusal();
                told_of_damage += usize::from(said.contains("spend/ledger.sqlite"));
                assert!(said.contains("spend/ledger.sqlite") || said.contains("daily limit"), "{said}");
            });
        });
        assert!(told_of_damage > 1);
        assert_mentions(&refusal(), &["daily limit"]);
        story.audit(dice, &[]);
    });
}

/// As the window reads it.
fn listed(home: &Home) -> usize {
    let mut activity = Activity::open(home).unwrap();
    let list = |activity: &mut Activity| {
        activity.sync()?;
        activity.facets()?;
        activity.page(&ActivityFilter::default(), None, 500)
    };
    activity.repairing(list).unwrap().rows.len()
}

#[test]
fn a_damaged_index_is_made_again_from_the_journal() {
    rounds(|dice| {
        let sandbox = Sandbox::with_house_rules();
        let home = Home::new(sandbox.home.join(".handrail"), sandbox.home.clone());
        let index = home.cache().join("activity.sqlite");
        let hub = sandbox.start_hub();
        let mut story = Story::at_terminal(&sandbox);
        listed(&home);
        story.crowd(dice, |crowd, dice| {
            crowd.await_moment(dice);
            listed(&home);
            let mut bytes = fs::read(&index).unwrap();
            let start = dice.below(bytes.len() / PAGE) * PAGE;
            dice.scribble(&mut bytes[start..][..PAGE]);
            fs::write(&index, bytes).unwrap();
            listed(&home);
        });
        story.audit(dice, &[]);
        let checks = sandbox.log().len();
        assert_eq!(listed(&home), checks);

        // Pages that are sound, and hold nonsense.
        let change = |sql| rusqlite::Connection::open(&index).unwrap().execute_batch(sql).unwrap();
        for nonsense in ["DROP TABLE sequels", "UPDATE checks SET offset = 'text'", "UPDATE position SET file = NULL"] {
            change(nonsense);
            assert_eq!(listed(&home), checks, "{nonsense}");
        }
        with_each_page_damaged(&index, dice, || assert_eq!(listed(&home), checks));

        drop(hub);
        change("UPDATE checks SET length = 1 << 60 WHERE number % 2; ALTER TABLE hours RENAME TO gone");
        let desktop = Desktop::start(&sandbox);
        Window::open_at(&desktop, "Activity").see(&["touch note-afterwards"]);
    });
}
