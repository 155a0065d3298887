//! What a server asks for in `WWW-Authenticate`.

use reqwest::header::{HeaderMap, WWW_AUTHENTICATE};

/// The parameters of its `Bearer` challenge.
#[derive(Debug, Default)]
pub struct Bearer(Vec<(String, String)>);

impl Bearer {
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        headers.get_all(WWW_AUTHENTICATE).iter().find_map(|header| Self::read(header.to_str().ok()?))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// One header may contain several challenges, each a scheme and then its parameters.
    fn read(header: &str) -> Option<Self> {
        let (mut found, mut is_ours) = (None::<Self>, false);
        let mut letters = header.chars().peekable();
        while letters.peek().is_some() {
            while letters.next_if(|letter| matches!(letter, ' ' | '\t' | ',')).is_some() {}
            let word: String = std::iter::from_fn(|| letters.next_if(|letter| !" \t,=".contains(*letter))).collect();
            while letters.next_if_eq(&' ').is_some() {}
            if letters.next_if_eq(&'=').is_none() {
                is_ours = word.eq_ignore_ascii_case("bearer");
                found = found.or(is_ours.then(Self::default));
                continue;
            }
            while letters.next_if_eq(&' ').is_some() {}
            let value = if letters.next_if_eq(&'"').is_some() {
                let unescaped = || match letters.next()? {
                    '"' => None,
                    '\\' => letters.next(),
                    letter => Some(letter),
                };
                std::iter::from_fn(unescaped).collect()
            } else {
                std::iter::from_fn(|| letters.next_if(|letter| !" \t,".contains(*letter))).collect()
            };
            if let Some(Self(parameters)) = found.as_mut().filter(|_| is_ours) {
                parameters.push((word, value));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bearer_s_own_parameters_count() {
        let header = r#"Basic scope="no", BEARER note="say \"scope=x\", twice", Scope = "a b",error=bad, DPoP algs=x"#;
        let bearer = Bearer::read(header).unwrap();
        assert_eq!(["scope", "error", "algs"].map(|name| bearer.get(name)), [Some("a b"), Some("bad"), None]);
        assert!(Bearer::read("Bearer").is_some() && Bearer::read(r#"Basic realm="Bearer""#).is_none());
    }
}
