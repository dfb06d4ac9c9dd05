//! Commands that are over a limit, for the tests and the benchmark.

use std::{fs, io, path::Path};

/// Starts a command with 1 GiB of address space.
pub const CAPPED: [&str; 4] = ["sh", "-c", "ulimit -v 1048576 && exec \"$@\"", "sh"];

/// What the refusal says, and the commands that must get it. Their standard input has no end.
pub const REFUSALS: &[(&str, &[&str])] = &[
    (
        "limit of 1 GiB",
        &[
            "run sha256 --sizes 1073741825",
            "run --impl all --sizes sweep,2G",
            "run sha256 --input 2-gib",
            "run sha256 --input 2-gib --sizes 2G",
            "run --plan long.toml",
            "compare sha256 --impl rustcrypto,ring --sizes 2G",
            "study long-study.toml",
            "load sha256 --sizes 2G",
            "load sha256 --sizes 2G",
        ],
    ),
    (
        "limit of free memory",
        &[
            "run aes-128-gcm --sizes 1G",
            "run aes-128-gcm --sizes 8M --threads 1024",
            "run sha256 --input 1-gib",
            "run sha256 --input -",
            "compare sha256 --impl rustcrypto,ring --sizes 512M",
            "study hungry-study.toml",
            "load aes-128-gcm --sizes 8M --users 1024",
            "run argon2id:m=2097152",
            "load aes-128-gcm --sizes 8M --users 1,1024",
            "apply null 2-gib out --threads 1000",
        ],
    ),
    (
        "limit of 100000 cases",
        &[
            "run --plan many.toml",
            "run --plan repeats.toml",
            "run '*' --op encrypt,decrypt,stream --sizes 16,32,48,64,80,96,112,128 --threads 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16",
            "compare --impl rustcrypto,ring --plan many.toml",
            "study many-study.toml",
        ],
    ),
    (
        "from 1 to 1024",
        &[
            "run sha256 --threads 1025",
            "run --plan threads.toml",
            "compare sha256 --impl rustcrypto,ring --threads 1,1025",
            "study threads-study.toml",
            "load sha256 --users 1,1025",
            "load sha256 --users 1,1025",
            "apply null 2-gib out --threads 1025",
        ],
    ),
    (
        "limit of 256 MiB",
        &[
            "import large",
            "import -",
            "fit large",
            "predict large --size 64",
            "predict deep.json --mix large",
            "advise tls large",
            "advise tls --mix large",
            "compare large deep.json",
            "report large -o out.html",
            "verify large",
            "verify --plan large",
            "run --plan large",
            "study large",
            "study roe --from large",
        ],
    ),
    (
        "limit of 127 levels",
        &[
            "import deep.json",
            "fit deep.json",
            "predict deep.json --size 64",
            "advise tls deep.json",
            "compare deep.json deep.json",
            "report deep.json -o out.html",
            "verify deep.json",
            "study roe --from deep.json",
        ],
    ),
];

/// The large files have no blocks on the disk.
pub fn write_inputs(folder: &Path) -> io::Result<()> {
    for (name, bytes) in [("large", (256 << 20) + 1), ("1-gib", 1 << 30), ("2-gib", 2 << 30)] {
        fs::File::create(folder.join(name))?.set_len(bytes)?;
    }
    fs::write(
        folder.join("deep.json"),
        format!("{{\"format\": {}{}, \"vsId\": 1}}", "[".repeat(127), "]".repeat(127)),
    )?;
    let up_to = |last: u32| format!("{:?}", Vec::from_iter(1..=last));
    for (name, keys) in [
        ("long", "sizes = '2G'".into()),
        ("hungry", "sizes = '512M'".into()),
        ("threads", "threads = 1025".into()),
        ("many", format!("sizes = {}\nthreads = {}", up_to(1001), up_to(100))),
        ("repeats", format!("sizes = {}\ncases = [{}]", up_to(20_000), "{},".repeat(20_000))),
    ] {
        let plan = format!("algorithms = 'sha256'\n{keys}\n");
        fs::write(folder.join(format!("{name}-study.toml")), format!("title = 'Over'\n[[experiments]]\n{plan}"))?;
        fs::write(folder.join(format!("{name}.toml")), plan)?;
    }
    Ok(())
}
