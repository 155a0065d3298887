//! Seeded choices. A seed repeats the choices, but not the scheduler's timing.

/// SplitMix64.
pub struct Dice(u64);

impl Dice {
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.roll() % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn scribble(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.roll() as u8);
    }

    /// For another thread.
    pub fn split(&mut self) -> Self {
        Self(self.roll())
    }
}

struct Round(u64);

impl Drop for Round {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("To play this round again: HANDRAIL_FAULT_SEED={} HANDRAIL_FAULT_ROUNDS=1", self.0);
        }
    }
}

/// Each round takes the next seed.
pub fn rounds(mut play: impl FnMut(&mut Dice)) {
    let number = |name| match std::env::var(name) {
        Ok(text) => text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, and is {text:?}")),
        Err(_) => 1_u64,
    };
    let (first, count) = (number("HANDRAIL_FAULT_SEED"), number("HANDRAIL_FAULT_ROUNDS"));
    assert!(count > 0, "HANDRAIL_FAULT_ROUNDS must be at least 1");
    for round in (0..count).map(|later| Round(first.wrapping_add(later))) {
        // With the test's name, so that one seed does not give every test the same crowd.
        let name = std::thread::current().name().unwrap_or_default().to_owned();
        play(&mut name.bytes().fold(Dice(round.0), |mut dice, byte| Dice(dice.roll() ^ u64::from(byte))));
    }
}
