//! The user's own C functions, each of which is an implementation of an algorithm that it names.

use std::{fmt, path::PathBuf, str::FromStr};

use ciphergauge_catalog::{Algorithm, OwnAlgorithm, setting::LIBRARY};

use super::options::Sources;

/// As it is written: `NAME/LABEL=PATH:SYMBOL`.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// `NAME/LABEL`.
    pub implementation: String,
    pub path: PathBuf,
    pub symbol: String,
}

impl Function {
    fn name(&self) -> &str {
        self.implementation.split('/').next().unwrap_or_default()
    }
}

impl FromStr for Function {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = || {
            let (implementation, place) = text.split_once('=')?;
            let ((name, label), (path, symbol)) = (implementation.split_once('/')?, place.rsplit_once(':')?);
            let function = Self { implementation: implementation.into(), path: path.into(), symbol: symbol.into() };
            (![name, label, path, symbol].contains(&"")).then_some(function)
        };
        let function = parts().ok_or("write it as NAME/LABEL=PATH:SYMBOL, as in ntt/avx2=./libntt.so:ntt_avx2")?;
        if !function.name().chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
            return Err("the name before the slash may hold only letters, digits and - _ .".into());
        }
        match function.name().parse::<Algorithm>() {
            Ok(known) => Err(format!(
                "the catalog has this name, as {known}, and a function is not checked against that; \
                 choose another name, or give the whole algorithm to {} as a plug-in",
                LIBRARY.flag()
            )),
            Err(_) => Ok(function),
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}:{}", self.implementation, self.path.display(), self.symbol)
    }
}

impl Sources {
    pub fn add_function(&mut self, function: Function) -> Result<(), String> {
        let name = function.name();
        match self.algorithms.iter().find(|known| known.to_string().eq_ignore_ascii_case(name)) {
            Some(known) if known.is_function() => {}
            Some(_) => return Err(format!("the plan defines '{name}' already; give the function another name")),
            None => self.algorithms.push(Algorithm::Own(OwnAlgorithm::function(name).into())),
        }
        self.functions.push(function);
        Ok(())
    }
}

#[test]
fn a_path_may_hold_the_separators() {
    let text = r"ntt/a/b=C:\x=y\ntt.dll:ntt";
    let function: Function = text.parse().unwrap();
    assert_eq!((function.name(), function.path.to_str(), &*function.symbol), ("ntt", Some(r"C:\x=y\ntt.dll"), "ntt"));
    assert_eq!(function.to_string(), text);
}
