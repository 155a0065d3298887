//! Names as lists of words.

/// Whether `word` is in a list. There is nothing to build first, which suits a process that looks up a dozen words.
pub fn is_in(list: &str, word: &str) -> bool {
    let is_gap = |at: Option<usize>| at.and_then(|at| list.as_bytes().get(at)).is_none_or(|byte| *byte == b' ');
    let stands_at = |at: usize| {
        is_gap(at.checked_sub(1)) && is_gap(Some(at + word.len())) && list.get(at..at + word.len()) == Some(word)
    };
    let Some(first) = word.bytes().next() else { return false };
    // In a long list a letter is too common to go by, and most words are not in it at all.
    (list.len() < 256 || list.contains(word)) && memchr::memchr_iter(first, list.as_bytes()).any(stands_at)
}

/// A name or key, split into lower-case words whatever its style: `getHTTPStatus`, `API-post-search`, `pods.log`.
#[derive(Clone, Debug, Default)]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        if (1..=512).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Self(vec![name.to_owned()]);
        }
        let letters: Vec<char> = name.chars().take(512).collect();
        let mut words = vec![String::new()];
        for (index, letter) in letters.iter().enumerate() {
            let before = index.checked_sub(1).and_then(|index| letters.get(index));
            let after = letters.get(index + 1);
            let starts_word = before.is_some_and(|before| {
                let ends_capitals = before.is_uppercase() && after.is_some_and(|after| after.is_lowercase());
                before.is_numeric() != letter.is_numeric()
                    || (letter.is_uppercase() && (before.is_lowercase() || ends_capitals))
            });
            if starts_word || !letter.is_alphanumeric() {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
                word.extend(letter.to_lowercase());
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    pub fn find(&self, list: &str) -> Option<&str> {
        self.iter().find(|word| is_in(list, word))
    }

    pub fn has(&self, list: &str) -> bool {
        self.find(list).is_some()
    }

    pub fn starts_with(&self, list: &str) -> bool {
        self.iter().next().is_some_and(|word| is_in(list, word))
    }

    pub fn ends_with(&self, list: &str) -> bool {
        self.iter().next_back().is_some_and(|word| is_in(list, word))
    }

    /// Whether the words, run together, are in the list: `save_path` and `savePath` are both `savepath`.
    pub fn is(&self, list: &str) -> bool {
        match self.0.as_slice() {
            [only] => is_in(list, only),
            words => is_in(list, &words.concat()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_into_words_in_any_style() {
        for name in ["getHTTPStatus", "GET_HTTP_STATUS", "get-http.status", "GetHttpStatus", " get http/status "] {
            assert_eq!(Words::of(name).0, ["get", "http", "status"], "{name}");
        }
    }
}
