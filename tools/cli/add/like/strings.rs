//! The strings in TOML and Lua, each with the word before it: `sprite = "rat"` and `shoot("bolt")`.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, TokenType};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Formatted, Item, KeyMut};

use crate::add::quoted;

/// Given a word and the string after it, says what takes that string's place, if anything.
pub type Replace<'a> = &'a mut dyn FnMut(&str, &str) -> Option<String>;

pub fn replace_in_toml(item: &mut Item, replace: Replace) {
    struct Visitor<'a>(String, Replace<'a>);

    impl VisitMut for Visitor<'_> {
        fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
            self.0 = key.get().into();
            visit_mut::visit_table_like_kv_mut(self, key, item);
        }

        fn visit_string_mut(&mut self, string: &mut Formatted<String>) {
            if let Some(text) = self.1(&self.0, string.value()) {
                let comments = string.decor().clone();
                *string = Formatted::new(text);
                *string.decor_mut() = comments;
            }
        }
    }
    Visitor(String::new(), replace).visit_item_mut(item);
}

pub fn replace_in_lua(source: &str, replace: Replace) -> String {
    let (mut word, mut replaced) = (String::new(), String::new());
    for token in tokens(source) {
        let new = match token.token_type() {
            TokenType::StringLiteral { literal, .. } => replace(&word, literal),
            TokenType::Identifier { identifier } => {
                word = identifier.to_string();
                None
            }
            _ => None,
        };
        replaced += &new.map_or_else(|| token.to_string(), |text| quoted(&text));
    }
    replaced
}

/// Its names of variables, functions and fields.
pub fn words_in_lua(source: &str) -> Vec<String> {
    let words =
        tokens(source).into_iter().filter(|token| matches!(token.token_type(), TokenType::Identifier { .. }));
    words.map(|token| token.to_string()).collect()
}

fn tokens(source: &str) -> Vec<full_moon::tokenizer::Token> {
    Lexer::new(source, LuaVersion::new()).collect().unwrap()
}
