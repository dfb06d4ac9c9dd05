//! Drives a headless Firefox, which can look up no host, through geckodriver.

use std::{
    env,
    io::{BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);
/// WebDriver's code for the key.
pub const ENTER: char = '\u{e007}';

pub struct Firefox {
    driver: Child,
    port: u16,
    session: String,
}

/// The program in `variable`, or else the first of `names` on the path.
fn program(variable: &str, names: &[&str]) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| {
        let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
    })
}

impl Firefox {
    /// Its profile and its downloads go in `folder`. `None` if Firefox or geckodriver is missing.
    pub fn start(folder: &Path) -> Option<Self> {
        let firefox = program("CIPHERGAUGE_TEST_FIREFOX", &["firefox-esr", "firefox"])?;
        let mut driver = Command::new(program("CIPHERGAUGE_TEST_GECKODRIVER", &["geckodriver"])?)
            .args(["--port", "0", "--websocket-port", "0"])
            .envs([("HOME", folder), ("TMPDIR", folder)])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| line.split_once("Listening on 127.0.0.1:")?.1.parse().ok());
        thread::spawn(move || lines.for_each(drop));
        let mut this = Self { driver, port: port.expect("geckodriver listens"), session: "/session".into() };
        let prefs =
            json!({"network.dns.disabled": true, "browser.download.folderList": 2, "browser.download.dir": folder});
        let options = json!({"binary": firefox, "args": ["-headless"], "prefs": prefs});
        let session = this.call("", json!({"capabilities": {"alwaysMatch": {"moz:firefoxOptions": options}}}));
        this.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        this.call("/timeouts", json!({"implicit": PATIENCE.as_millis() as u64}));
        Some(this)
    }

    /// Any command of the session that is a POST.
    #[track_caller]
    pub fn call(&self, path: &str, parameters: Value) -> Value {
        let mut answer = self.send("POST", path, &parameters.to_string()).unwrap();
        assert!(answer["value"]["error"].is_null(), "{path} {parameters}: {answer}");
        answer["value"].take()
    }

    /// Waits for the first match, and gives WebDriver's reference to it.
    #[track_caller]
    pub fn find(&self, selector: &str) -> Value {
        self.call("/element", json!({"using": "css selector", "value": selector}))
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act_on(selector, "click", json!({}));
    }

    /// Replaces a field's text. A file field takes paths, one to a line.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.act_on(selector, "clear", json!({}));
        self.act_on(selector, "value", json!({"text": text}));
    }

    /// Waits until the text or the value of some match holds `text`.
    #[track_caller]
    pub fn expect(&self, selector: &str, text: &str) {
        let script =
            "return [...document.querySelectorAll(arguments[0])].map(each => each.value || each.textContent).join()";
        let start = Instant::now();
        loop {
            let found = self.call("/execute/sync", json!({"script": script, "args": [selector]}));
            if found.as_str().is_some_and(|found| found.contains(text)) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "{selector} has {found}, and never {text}");
            thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn act_on(&self, selector: &str, action: &str, parameters: Value) {
        let found = self.find(selector);
        let id = found.as_object().and_then(|reference| reference.values().next()?.as_str()).unwrap();
        self.call(&format!("/element/{id}/{action}"), parameters);
    }

    fn send(&self, method: &str, path: &str, body: &str) -> std::io::Result<Value> {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        stream.set_read_timeout(Some(2 * PATIENCE))?;
        let headers = format!("Host: 127.0.0.1:{}\r\nContent-Length: {}\r\n", self.port, body.len());
        write!(stream, "{method} {}{path} HTTP/1.0\r\n{headers}\r\n{body}", self.session)?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply)?;
        Ok(serde_json::from_str(reply.split_once("\r\n\r\n").unwrap_or_default().1)?)
    }
}

impl Drop for Firefox {
    /// Firefox ends with its session.
    fn drop(&mut self) {
        let _already_gone = (self.send("DELETE", "", ""), self.driver.kill(), self.driver.wait());
    }
}
