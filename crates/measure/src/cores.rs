//! Chooses the cores on which to time.

use std::collections::HashSet;

use ciphergauge_platform as platform;

/// The cores that this process may use, and the one on which it times.
pub(crate) struct Cores {
    allowed: Vec<usize>,
    /// Those of the fastest kind, one hardware thread of each core before any second one.
    preferred: Vec<usize>,
    home: usize,
}

impl Cores {
    pub fn find() -> Self {
        let allowed = platform::allowed_cores();
        let kind = platform::core_kind(platform::fastest_core());
        let mut seen = HashSet::new();
        let ranked = allowed.iter().filter(|core| platform::core_kind(**core) == kind);
        let (first, second): (Vec<usize>, Vec<usize>) =
            ranked.partition(|core| seen.insert(platform::physical_core(**core)));
        let preferred = if first.is_empty() { vec![0] } else { [first, second].concat() };
        // Starting where the system put us keeps two runs at once apart.
        let home = preferred.iter().position(|core| Some(*core) == platform::current_core()).unwrap_or(0);
        Self { allowed, preferred, home }
    }

    pub fn home(&self) -> usize {
        self.preferred[self.home]
    }

    /// Makes the next core home, and says whether there was another.
    pub fn move_on(&mut self) -> bool {
        self.home = (self.home + 1) % self.preferred.len();
        self.preferred.len() > 1 && self.pin()
    }

    pub fn count(&self) -> usize {
        self.allowed.len()
    }

    /// All but home, unless that is the only one.
    pub fn besides_home(&self) -> Vec<usize> {
        self.allowed.iter().copied().filter(|core| *core != self.home() || self.count() == 1).collect()
    }

    /// A core for each thread: home first, and no hardware thread of a core in use while another core is free.
    pub fn for_threads(&self, threads: usize) -> Vec<usize> {
        let others = self.preferred.iter().chain(self.allowed.iter().filter(|core| !self.preferred.contains(core)));
        let mut order: Vec<usize> =
            [self.home()].into_iter().chain(others.copied().filter(|core| *core != self.home())).collect();
        let mut seen = HashSet::new();
        let is_second: HashSet<usize> =
            order.iter().copied().filter(|core| !seen.insert(platform::physical_core(*core))).collect();
        order.sort_by_key(|core| is_second.contains(core));
        order.into_iter().cycle().take(threads).collect()
    }

    pub fn pin(&self) -> bool {
        platform::pin_current_thread(&[self.home()])
    }

    pub fn unpin(&self) {
        platform::pin_current_thread(&self.allowed);
    }

    /// A process inherits its parent's affinity, and a runtime sizes itself by it; so workers start unpinned.
    pub fn unpinned<T>(&self, start: impl FnOnce() -> T) -> T {
        self.unpin();
        let result = start();
        self.pin();
        result
    }
}

impl Drop for Cores {
    fn drop(&mut self) {
        self.unpin();
    }
}
