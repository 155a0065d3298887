use handrail_analysis::taint::{MOST_PER_KIND, ValueKind};
use jiff::SignedDuration;

use super::*;

const HOUR: Duration = Duration::from_secs(3600);

fn home() -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().join("home"), dir.path().into());
    (dir, home)
}

fn keys(name: &str, count: usize) -> Vec<Key> {
    (0..count).map(|n| Key { kind: ValueKind::Host, text: format!("{name}{n}.example") }).collect()
}

fn from(label: &str) -> Origin {
    Origin { server: "web".into(), label: label.into() }
}

fn recalled(home: &Home, key: &Key, now: Timestamp) -> Option<String> {
    let memory = open(home, HOUR, now).unwrap()?;
    memory.recall(key).unwrap().map(|known| match known {
        Recalled::Seen(sighting) => memory.origin(&sighting).unwrap().label,
        Recalled::Approved => "approved".into(),
    })
}

#[test]
fn a_value_keeps_its_first_source_and_expires_and_the_file_goes_with_the_last() {
    let ((_dir, home), start) = (home(), Timestamp::now());
    let after = |minutes| start + SignedDuration::from_mins(minutes);
    let both = keys("planted", 2);
    remember(&home, &from("first"), &both[..1], HOUR, start).unwrap();
    remember(&home, &from("second"), &both, HOUR, after(10)).unwrap();
    let at = |minutes| both.iter().map(|key| recalled(&home, key, after(minutes))).collect::<Vec<_>>();
    assert_eq!(at(-5), [Some("first".into()), Some("second".into())]);
    assert_eq!(at(61), [None, Some("second".into())]);
    assert!(!fs::read(path(&home)).unwrap().windows(7).any(|bytes| bytes == b"planted"));
    assert_eq!(at(71), [None, None]);
    assert!(!path(&home).exists());
}

#[test]
fn an_approval_outlasts_a_second_sighting() {
    let ((_dir, home), now, key) = (home(), Timestamp::now(), keys("a", 1));
    remember(&home, &from("page"), &key, HOUR, now).unwrap();
    approve(&home, &key, HOUR, now).unwrap();
    remember(&home, &from("page"), &key, HOUR, now).unwrap();
    assert_eq!(recalled(&home, &key[0], now).as_deref(), Some("approved"));
}

#[test]
fn the_largest_page_pushes_nothing_out() {
    let ((_dir, home), now, early) = (home(), Timestamp::now(), keys("early", 500));
    remember(&home, &from("early"), &early, HOUR, now).unwrap();
    remember(&home, &from("flood"), &keys("flood", 6 * MOST_PER_KIND), HOUR, now + SignedDuration::from_secs(1))
        .unwrap();
    assert!(early.iter().all(|key| recalled(&home, key, now).as_deref() == Some("early")));
    assert_eq!(fs::metadata(path(&home)).unwrap().len(), FILE_BYTES);
}

#[test]
fn writers_at_once_lose_nothing() {
    let ((_dir, home), now) = (home(), Timestamp::now());
    let names = ["a", "b", "c", "d"];
    std::thread::scope(|scope| {
        for name in names {
            let home = &home;
            scope.spawn(move || remember(home, &from(name), &keys(name, 300), HOUR, now).unwrap());
        }
    });
    for name in names {
        assert!(keys(name, 300).iter().all(|key| recalled(&home, key, now).as_deref() == Some(name)));
    }
}

#[test]
fn a_damaged_file_never_reads_as_empty() {
    let ((_dir, home), now) = (home(), Timestamp::now());
    remember(&home, &from("page"), &keys("a", 1), HOUR, now).unwrap();
    OpenOptions::new().write(true).open(path(&home)).unwrap().set_len(4096).unwrap();
    assert!(open(&home, HOUR, now).err().unwrap().to_string().contains("it is damaged"));
}
