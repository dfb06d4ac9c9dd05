//! Admits only requests from the page at the printed address.

use axum::http::{
    HeaderMap, Uri,
    header::{HOST, ORIGIN},
};

const TOKEN_BYTES: usize = 16;

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> anyhow::Result<Self> {
        Ok(Self { port, token: secret()? })
    }

    /// What every address must end in.
    pub fn query(&self) -> String {
        format!("?token={}", self.token)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.query())
    }

    /// Host stops a foreign name that has been pointed at this machine, Origin stops other sites' pages, and the token
    /// stops this machine's other users.
    pub fn admit(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), &'static str> {
        let hosts = Vec::from_iter(headers.get_all(HOST).iter().map(|host| host.to_str().unwrap_or_default()));
        let host = match hosts[..] {
            [host] if self.is_own(host) && uri.authority().is_none_or(|named| named == host) => host,
            _ => return Err("the Host header is not this server's; open the address that `ciphergauge serve` printed"),
        };
        let own_origin = format!("http://{host}");
        if headers.get_all(ORIGIN).iter().any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes())) {
            return Err("the Origin header is another site's; only this server's own page may call it");
        }
        let token = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
        if !token.is_some_and(|token| self.is_token(token)) {
            return Err("the token is missing or wrong; open the whole address that `ciphergauge serve` last printed");
        }
        Ok(())
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port == self.port.to_string()
    }

    /// Takes as long wherever the first difference is.
    fn is_token(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
        given.len() == self.token.len() && differences == 0
    }
}

/// Hex digits that nobody can guess.
pub fn secret() -> anyhow::Result<String> {
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("the system gives no random bytes: {error}"))?;
    Ok(hex::encode(bytes))
}
