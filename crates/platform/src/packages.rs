//! What to install on this system, in the words of its own package manager.

/// Something that a user can install. An empty name means that the system has no package of it.
#[derive(Clone, Copy, Debug)]
pub struct Package {
    title: &'static str,
    /// In the order of [`MANAGERS`].
    names: [&'static str; 5],
    before_debian_13: Option<&'static str>,
}

/// The `ID` that a system has in `os-release`, or is like, and its command.
const MANAGERS: [(&str, &str); 5] = [
    ("debian", "apt install"),
    ("fedora", "dnf install"),
    ("arch", "pacman -S"),
    ("alpine", "apk add"),
    ("macos", "brew install"),
];

impl Package {
    /// `names` are for Debian, Fedora, Arch, Alpine and Homebrew.
    pub const fn new(title: &'static str, names: [&'static str; 5]) -> Self {
        Self { title, names, before_debian_13: None }
    }

    /// For Ubuntu, that is before 25.04.
    pub const fn before_debian_13(self, name: &'static str) -> Self {
        Self { before_debian_13: Some(name), ..self }
    }

    /// Continues a sentence after "install".
    pub fn advice(&self) -> String {
        self.command().map_or_else(|| self.title.into(), |command| format!("{} with `{command}`", self.title))
    }

    /// `None` where this system has no package of it.
    pub fn command(&self) -> Option<String> {
        let unlisted = || format!("ID={}", std::env::consts::OS);
        self.command_on(&std::fs::read_to_string("/etc/os-release").unwrap_or_else(|_| unlisted()))
    }

    fn command_on(&self, release: &str) -> Option<String> {
        let field = |name: &str| {
            let value = release.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
            value.unwrap_or_default().trim_matches(['"', '\''])
        };
        let version = field("VERSION_ID").split('.').next().and_then(|major| major.parse::<u32>().ok());
        // Testing and unstable have no version. Ubuntu's derivatives follow its numbers closely enough.
        let first_new = if [field("ID"), field("ID_LIKE")].iter().any(|id| id.contains("ubuntu")) { 25 } else { 13 };
        let mut names = self.names;
        names[0] = self.before_debian_13.filter(|_| version.is_some_and(|it| it < first_new)).unwrap_or(names[0]);
        let is_like = |id: &str| [field("ID"), field("ID_LIKE")].iter().any(|ids| ids.split(' ').any(|it| it == id));
        let ((_, command), name) =
            MANAGERS.iter().zip(names).find(|((id, _), name)| is_like(id) && !name.is_empty())?;
        Some(format!("{command} {name}"))
    }
}

#[test]
fn each_system_is_told_its_own_command() {
    let botan = Package::new("Botan", ["libbotan-3-dev", "botan3-devel", "botan", "", "botan"]);
    for (release, command) in [
        ("ID=debian\nVERSION_ID=\"12\"", "apt install libbotan-2-dev"),
        ("ID=debian\nVERSION_ID=\"13\"", "apt install libbotan-3-dev"),
        ("ID=debian", "apt install libbotan-3-dev"),
        ("ID=ubuntu\nID_LIKE=debian\nVERSION_ID=\"24.04\"", "apt install libbotan-2-dev"),
        ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\nVERSION_ID=9.4", "dnf install botan3-devel"),
        ("ID=macos", "brew install botan"),
        ("ID=alpine", ""),
        ("ID=windows", ""),
    ] {
        assert_eq!(botan.before_debian_13("libbotan-2-dev").command_on(release).unwrap_or_default(), command);
    }
}
