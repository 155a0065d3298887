//! One job for each file, on every core, with the results in the files' order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The engine recurses over nested commands, and is sized for a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Is told how many files are done, and of how many. False stops the work.
pub type Watch<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// `None` for an item that was not reached.
pub fn map<Item: Sync, Done: Send>(
    items: &[Item],
    watch: Watch,
    job: impl Fn(&Item) -> Done + Sync,
) -> Vec<Option<Done>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::from_fn(|| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            items.get(index).filter(|_| watch(index, items.len())).map(|item| (index, job(item)))
        });
        turns.collect::<Vec<_>>()
    };
    let mut results: Vec<_> = items.iter().map(|_| None).collect();
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from).min(items.len());
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let workers: Vec<_> = (0..cores).filter_map(start).collect();
        for (index, done) in workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()) {
            if let Some(slot) = results.get_mut(index) {
                *slot = Some(done);
            }
        }
    });
    results
}
