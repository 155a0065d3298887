use std::fs;

use handrail_home::Timestamp;

use super::*;
use crate::{Area, Ending, Entry, Id, Location, Move, Project, Step};

const HOUR: i64 = 3600;

fn home() -> (tempfile::TempDir, Home) {
    let dir = tempfile::tempdir().unwrap();
    let home = Home::new(dir.path().join("handrail"), dir.path().to_owned());
    (dir, home)
}

fn noise(random: &mut fastrand::Rng, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    random.fill(&mut bytes);
    bytes
}

/// Saves a project every two hours for a month. Gives the largest size of the store, and the age in days of the oldest
/// checkpoint that is left.
fn month(max_mib: u64, large_bytes: usize) -> (u64, f64) {
    let ((dir, home), mut random) = (home(), fastrand::Rng::with_seed(1));
    let (root, settings) = (dir.path().join("project"), Checkpoints { max_mib, ..Checkpoints::default() });
    fs::create_dir(&root).unwrap();
    let (mut project, mut saved, mut largest) = (Project::followed(&home, Location::behind(&root)), Vec::new(), 0);
    let (database, start) = (Location::behind(&root.join("app.db")), Timestamp::now().as_second());
    for hour in (0..30 * 24).step_by(2) {
        let large = noise(&mut random, large_bytes);
        fs::write(database.path(), &large).unwrap();
        fs::write(root.join(format!("{}.txt", random.u8(..20))), noise(&mut random, 2000)).unwrap();
        let writer = Writer::open_at(&home, &settings, Timestamp::from_second(start + hour * HOUR).unwrap()).unwrap();
        let (id, reader) = (project.save(&writer).unwrap(), Reader::open(&home));
        let content = Area::load(&reader, id).unwrap().entries[&database].content();
        assert!(reader.content(content.unwrap()) == Some(large), "the newest is whole in hour {hour}");
        largest = largest.max(size(&home));
        saved.push((hour, id));
    }
    let reader = Reader::open(&home);
    let left: Vec<_> = saved.iter().skip_while(|(_, id)| !reader.has(*id)).collect();
    for (hour, id) in &left {
        let area = Area::load(&reader, *id).unwrap_or_else(|_| panic!("hour {hour} went before an older one"));
        assert!(area.entries.values().filter_map(Entry::content).all(|id| reader.has(id)));
    }
    (largest, (30 * 24 - 2 - left[0].0) as f64 / 24.0)
}

#[test]
fn the_ceiling_holds_through_a_month_in_which_a_large_file_keeps_changing() {
    let (largest, days) = month(8, 400 << 10);
    assert!((6 << 20..=8 << 20).contains(&largest), "{largest}");
    assert!((0.5..3.0).contains(&days), "{days}");
}

#[test]
fn with_room_to_spare_checkpoints_are_kept_for_a_week() {
    let (_, days) = month(2048, 1000);
    assert!((6.0..=7.0).contains(&days), "{days}");
}

#[test]
fn a_damaged_pack_never_gives_other_bytes() {
    let ((_dir, home), mut random) = (home(), fastrand::Rng::with_seed(2));
    let writer = Writer::open(&home, &Checkpoints { max_mib: 1, ..Checkpoints::default() }).unwrap();
    let contents: Vec<_> = (0..20).map(|number| noise(&mut random, 20).repeat(number)).collect();
    contents.iter().for_each(|content| _ = writer.put(content).unwrap());
    let path = home.checkpoints().join(CURRENT);
    let (whole, mut missing) = (fs::read(&path).unwrap(), 0);
    for _ in 0..300 {
        let mut damaged = whole.clone();
        (0..8).for_each(|_| damaged[random.usize(..whole.len())] = random.u8(..));
        damaged.truncate(whole.len() - random.usize(..200));
        crate::fuzzed::check(&damaged);
        fs::write(&path, damaged).unwrap();
        let reader = Reader::open(&home);
        for content in &contents {
            let found = reader.content(Id::of(content));
            assert!(found.as_ref().is_none_or(|found| found == content));
            missing += usize::from(found.is_none());
        }
    }
    assert!((300..3000).contains(&missing), "{missing}");
}

#[test]
fn a_pack_of_a_later_format_is_left_alone() {
    let (_dir, home) = home();
    let (path, later) = (home.checkpoints().join(CURRENT), b"handrail-pack-2\n and whatever follows");
    fs::create_dir_all(home.checkpoints()).unwrap();
    fs::write(&path, later).unwrap();
    assert!(matches!(Writer::open(&home, &Checkpoints::default()), Err(crate::Error::LaterFormat)));
    assert_eq!(fs::read(path).unwrap(), later);
}

/// Its one step ran `rm -r wip; git branch -D spike` in `/srv/project`.
#[test]
fn a_pack_of_format_1_opens() {
    let (_dir, home) = home();
    fs::create_dir_all(home.checkpoints()).unwrap();
    fs::write(home.checkpoints().join(CURRENT), include_bytes!("../../../../tests/cases/checkpoints-1.pack")).unwrap();
    let reader = Reader::open(&home);
    let check = Ending::notable(&reader).next().unwrap();
    let (step, ending) = (Step::find(&reader, &check).unwrap(), Ending::find(&reader, &check).unwrap());
    assert_eq!((step.party.agent.as_str(), step.project.to_string()), ("claude-code", "/srv/project".into()));
    let snapshot = step.snapshot(&reader).unwrap();
    let Some(Entry::File(file)) = snapshot.at(&ending.lost[0]) else { panic!("{ending:?}") };
    assert_eq!((file.mode, reader.content(file.content.unwrap()).unwrap()), (0o750, b"the cart\n".to_vec()));
    assert_eq!(snapshot.at(&step.project.join(b"wip/link")), Some(Entry::Link { target: b"cart.js".to_vec() }));
    assert!(matches!(&ending.history[0].what, Move::Branch { name, now: None, .. } if name == "refs/heads/spike"));
}
