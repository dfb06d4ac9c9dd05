//! Builds SHA-256 plug-ins with a planted cost.

use tempfile::TempDir;

use crate::support::output_of;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/uneven_sha256.c");

/// The names are those of `uneven_sha256.c`.
#[derive(Clone, Copy, Debug)]
pub struct Planted {
    pub kind: &'static str,
    pub every: u64,
    pub work: u64,
}

pub const STEADY: Planted = Planted { kind: "STEADY", every: 1, work: 0 };

pub struct PlugIns(TempDir);

impl PlugIns {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    fn compile(&self, name: &str, Planted { kind, every, work }: Planted, flags: &str) -> anyhow::Result<String> {
        let file = self.0.path().join(name).display().to_string();
        output_of(
            "cc",
            &format!(
                "-O2 {flags} -DKIND={kind} -DEVERY={every} -DWORK={work} '{SOURCE}' -lcrypto -pthread -o '{file}'"
            ),
        )?;
        Ok(file)
    }

    /// The flag that gives it to ciphergauge as the implementation `sha256/LABEL`.
    pub fn flag(&self, label: &str, planted: Planted) -> anyhow::Result<String> {
        Ok(format!("--library 'sha256/{label}={}'", self.compile(&format!("{label}.so"), planted, "-shared -fPIC")?))
    }

    /// The mean time of a call at 64 B, in a loop that owes nothing to ciphergauge.
    pub fn plain_loop_ns(&self, planted: Planted) -> anyhow::Result<f64> {
        Ok(output_of(&self.compile("loop", planted, "-DPLAIN_LOOP")?, "")?.trim().parse()?)
    }
}
