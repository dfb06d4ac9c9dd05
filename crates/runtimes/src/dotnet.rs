//! Builds with the .NET SDK's C# compiler alone. `dotnet build` would look for global.json and restore from NuGet.

use std::path::{Path, PathBuf};

use ciphergauge_platform::{folders_in, is_program};

use crate::toolchain::{Plan, Step, program};

const OLDEST_MAJOR: u32 = 8;
const ASSEMBLIES: [&str; 8] = [
    "System.Collections",
    "System.Console",
    "System.Memory",
    "System.Runtime",
    "System.Runtime.InteropServices",
    "System.Security.Cryptography",
    "System.Threading",
    "System.Threading.Thread",
];

/// Without tiers every method is optimised at its first call. The diagnostics would open a socket in /tmp.
const ENVIRONMENT: &[(&str, &str)] = &[
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_TieredCompilation", "0"),
    ("DOTNET_gcConcurrent", "0"),
    ("DOTNET_GCgen0size", "400000"),
];

pub(super) fn plan(sources: &[&str]) -> Result<Plan, String> {
    let on_path = program(&["dotnet"]).map(|dotnet| dotnet.canonicalize().unwrap_or(dotnet));
    let beside = on_path.iter().filter_map(|dotnet| dotnet.parent()).map(PathBuf::from);
    let mut roots =
        folders_in("DOTNET_ROOT").into_iter().chain(beside.flat_map(|bin| [bin.join("../lib/dotnet"), bin]));
    roots
        .find_map(|root| plan_in(&root, sources))
        .ok_or_else(|| on_path.err().unwrap_or_else(|| "SDK beside dotnet".into()))
}

fn plan_in(root: &Path, sources: &[&str]) -> Option<Plan> {
    let dotnet = Some(root.join("dotnet")).filter(|dotnet| is_program(dotnet))?;
    let compiler = newest(&root.join("sdk"))?.1.join("Roslyn/bincore/csc.dll");
    let (major, pack) = newest(&root.join("packs/Microsoft.NETCore.App.Ref"))?;
    let references = ASSEMBLIES.map(|name| format!("-r:\"{}/ref/net{major}.0/{name}.dll\"", pack.display()));
    let compile = Step::new(&dotnet, "exec")
        .with([&compiler])
        .with(["-nologo", "-noconfig", "-optimize", "-define:NET", "-out:worker.dll"])
        .with(references)
        .with(sources);
    let framework = format!(r#"{{"name": "Microsoft.NETCore.App", "version": "{major}.0.0"}}"#);
    let configuration = format!(r#"{{"runtimeOptions": {{"rollForward": "Major", "framework": {framework}}}}}"#);
    Some(Plan {
        generated: vec![("worker.runtimeconfig.json", configuration)],
        steps: vec![compile],
        runner: Some(Step::new(&dotnet, "exec")),
        toolchain: vec![dotnet, compiler],
        environment: ENVIRONMENT,
        ..Plan::default()
    })
}

/// Of the folders named as released versions, the newest, and its major version.
fn newest(parent: &Path) -> Option<(u32, PathBuf)> {
    let versions = parent.read_dir().ok()?.filter_map(|entry| {
        let path = entry.ok()?.path();
        let numbers = path.file_name()?.to_str()?.split('.').map(|number| number.parse().ok());
        Some((numbers.collect::<Option<Vec<u32>>>()?, path))
    });
    versions.max().map(|(version, path)| (version[0], path)).filter(|(major, _)| *major >= OLDEST_MAJOR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ordered_by_number_and_old_ones_refused() {
        let sdks = tempfile::tempdir().unwrap();
        let add = |version: &str| std::fs::create_dir(sdks.path().join(version)).unwrap();
        add("6.0.100");
        assert_eq!(newest(sdks.path()), None);
        ["9.0.100", "10.0.100", "11.0.100-preview.1"].into_iter().for_each(add);
        assert_eq!(newest(sdks.path()), Some((10, sdks.path().join("10.0.100"))));
    }
}
