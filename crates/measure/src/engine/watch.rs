//! The witnesses of one run: what they have read, and what earlier runs knew of the core.

use ciphergauge_analysis::quiet::{Histogram, Histograms};
use ciphergauge_platform::{self as platform, Witnesses};
use ciphergauge_results::Machine;

use crate::memory::{DriftMemory, LevelMemory};

pub(crate) struct Watch {
    pub witnesses: Option<Witnesses>,
    pub histograms: Histograms,
    pub tick_cycles: Option<f64>,
    pub drift_memory: DriftMemory,
    level_memories: [LevelMemory; 2],
}

impl Watch {
    pub fn new(machine: &Machine, core: usize) -> Self {
        let core = format!("{:?} {:?} {}", machine.cpu, machine.cpu_model, platform::core_kind(core));
        let (level_memories, cpu) =
            ([LevelMemory::of(&core), LevelMemory::of(&format!("{core} window"))], platform::cpu());
        Self {
            witnesses: Witnesses::calibrate(),
            histograms: Histograms {
                contention: Histogram::new(cpu.quiet_ceiling, level_memories[0].recall()),
                window: Histogram::new(cpu.window_ceiling, level_memories[1].recall()),
            },
            tick_cycles: None,
            drift_memory: DriftMemory::of(&core),
            level_memories,
        }
    }

    /// Gives a warning for each remembered level that this run could neither confirm nor disprove.
    pub fn learn_levels(&self) -> Vec<String> {
        let all = self.level_memories.iter().zip([&self.histograms.contention, &self.histograms.window]);
        all.inspect(|(memory, readings)| memory.learn(readings))
            .filter_map(|(memory, readings)| memory.warning(readings))
            .collect()
    }
}
