//! GPT-2's byte-pair encoding, from `vocab.json` alone: a token's id is also the rank of its merge.

use std::collections::HashMap;
use std::path::Path;

use crate::invalid;

/// The id of each token's bytes.
pub struct Vocabulary(HashMap<Vec<u8>, i64>);

impl Vocabulary {
    pub fn load(path: &Path) -> xparray::Result<Vocabulary> {
        let read = || -> std::io::Result<HashMap<String, i64>> {
            Ok(serde_json::from_slice(&std::fs::read(path)?)?)
        };
        let ids = read().or_else(|error| invalid(format!("{}: {error}", path.display())))?;
        // The file writes a visible byte as itself, and the others as the characters from U+0100 on.
        let hidden = (0..=b' ').chain(0x7f..=0xa0).chain([0xad]);
        let stand_ins: HashMap<char, u8> = ('\u{100}'..).zip(hidden).collect();
        let byte = |letter: char| *stand_ins.get(&letter).unwrap_or(&(letter as u8));
        let entry = |(token, id): (String, i64)| (token.chars().map(byte).collect(), id);
        let ids: HashMap<_, _> = ids.into_iter().map(entry).collect();
        if !(0..=u8::MAX).all(|byte| ids.contains_key(&vec![byte])) {
            return invalid(format!("{}: some byte has no token", path.display()));
        }
        Ok(Vocabulary(ids))
    }

    /// Each word starts at a space. GPT-2 has finer rules, which matter around apostrophes and in
    /// runs of white space.
    pub fn encode(&self, text: &str) -> Vec<i64> {
        text.as_bytes()
            .chunk_by(|_, &next| next != b' ')
            .flat_map(|word| self.merge(word))
            .collect()
    }

    fn merge(&self, word: &[u8]) -> Vec<i64> {
        let mut cuts = Vec::from_iter(0..=word.len());
        let id = |start: usize, end: usize| self.0.get(&word[start..end]).copied();
        while let Some((_, cut)) = (cuts.windows(3).zip(1..))
            .filter_map(|(pair, cut)| Some((id(pair[0], pair[2])?, cut)))
            .min()
        {
            cuts.remove(cut);
        }
        cuts.windows(2).filter_map(|token| id(token[0], token[1])).collect()
    }

    pub fn decode(&self, ids: &[i64]) -> String {
        let tokens: HashMap<_, _> = self.0.iter().map(|(token, id)| (id, &token[..])).collect();
        let known = Vec::from_iter(ids.iter().filter_map(|id| tokens.get(id).copied()));
        String::from_utf8_lossy(&known.concat()).into_owned()
    }
}
