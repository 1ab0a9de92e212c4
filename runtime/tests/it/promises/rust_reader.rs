//! The public Rust API, read from the source. Parameters' names, documentation and bodies are no part of it.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Fields, FnArg, ImplItem, Item, ItemImpl, Signature, UseTree, Visibility};

use crate::source;

pub fn exports() -> BTreeSet<String> {
    fn leaves(tree: &UseTree) -> Vec<String> {
        match tree {
            UseTree::Path(path) => leaves(&path.tree),
            UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
            UseTree::Name(name) => vec![name.ident.to_string()],
            other => panic!("export each item under its own name: {}", text(other)),
        }
    }
    let exported = |item: &Item| match item {
        Item::Use(item) if is_public(&item.vis) => leaves(&item.tree),
        Item::Mod(item) if is_public(&item.vis) => panic!("export the items of `{}` instead", item.ident),
        _ => Vec::new(),
    };
    source::items("lib.rs").iter().flat_map(exported).collect()
}

pub fn api() -> BTreeSet<String> {
    let files: Vec<_> = source::paths().into_iter().map(|path| (source::items(&path), path)).collect();
    let exports = exports();
    let mut lines: BTreeSet<String> = exports.iter().map(|name| format!("{name}: exported")).collect();
    let hidden =
        &files.iter().flat_map(|(items, _)| private_types(items)).collect::<BTreeSet<_>>() - &exports;
    for (items, path) in &files {
        let module = path.trim_end_matches(".rs").rsplit('/').next().unwrap();
        // A private type may have the name of a public one.
        let private = &hidden | &private_types(items).collect();
        let exports = &exports - &private;
        let module = exports.contains(module).then_some(module);
        let mut reader = Reader { exports, private, module, macros: BTreeSet::new(), lines: &mut lines };
        items.iter().for_each(|item| reader.item(item));
    }
    lines
}

fn private_types(items: &[Item]) -> impl Iterator<Item = String> {
    items.iter().filter_map(|item| match item {
        Item::Struct(item) if !is_public(&item.vis) => Some(item.ident.to_string()),
        Item::Enum(item) if !is_public(&item.vis) => Some(item.ident.to_string()),
        Item::Trait(item) if !is_public(&item.vis) => Some(item.ident.to_string()),
        _ => None,
    })
}

/// Turns one file's items into lines.
struct Reader<'a> {
    exports: BTreeSet<String>,
    private: BTreeSet<String>,
    /// The file's module, if it is exported whole.
    module: Option<&'a str>,
    /// Those that add to a public type.
    macros: BTreeSet<String>,
    lines: &'a mut BTreeSet<String>,
}

impl Reader<'_> {
    fn path(&self, visibility: &Visibility, name: &syn::Ident) -> Option<String> {
        let exported = self.exports.contains(&name.to_string()).then(|| name.to_string());
        self.module.map(|module| format!("{module}::{name}")).or(exported).filter(|_| is_public(visibility))
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) if let Some(name) = self.path(&item.vis, &item.ident) => {
                self.declare(&name, "struct", &item.generics, &item.attrs);
                self.fields(&name, &item.attrs, &item.fields, |field| is_public(&field.vis));
            }
            Item::Enum(item) if let Some(name) = self.path(&item.vis, &item.ident) => {
                assert!(
                    is_open(&item.attrs),
                    "`{name}` could never gain a variant; make it #[non_exhaustive]"
                );
                self.declare(&name, "enum", &item.generics, &item.attrs);
                for variant in &item.variants {
                    let converts =
                        |field: &&syn::Field| field.attrs.iter().any(|mark| mark.path().is_ident("from"));
                    let sources = variant.fields.iter().filter(converts);
                    self.lines.extend(sources.map(|field| format!("{name}: impl From<{}>", text(&field.ty))));
                    self.fields(
                        &format!("{name}::{}", variant.ident),
                        &variant.attrs,
                        &variant.fields,
                        |_| true,
                    );
                }
            }
            Item::Fn(item) if let Some(name) = self.path(&item.vis, &item.sig.ident) => {
                self.function(&name, &item.sig)
            }
            Item::Const(item) if let Some(name) = self.path(&item.vis, &item.ident) => {
                self.lines.insert(format!("{name}: const {}", text(&item.ty)));
            }
            Item::Type(item) if let Some(name) = self.path(&item.vis, &item.ident) => {
                self.lines.insert(format!("{name}: type = {}", text(&item.ty)));
            }
            Item::Trait(item) if is_public(&item.vis) => {
                panic!("teach this test about traits: `{}`", item.ident)
            }
            Item::Impl(item) => self.implementation(item),
            Item::Macro(item) => match &item.ident {
                Some(name) => self.macro_rules(name.to_string(), item.mac.tokens.clone()),
                None if self.macros.contains(&text(&item.mac.path)) => self.macro_call(&item.mac),
                None => {}
            },
            _ => {}
        }
    }

    fn declare(&mut self, name: &str, keyword: &str, generics: &syn::Generics, attributes: &[Attribute]) {
        self.lines.insert(format!("{name}: {keyword}{}", text(generics)));
        for list in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
            let derives = text(&list.meta.require_list().unwrap().tokens);
            // The last gives private functions, and no trait to use.
            let traits = derives
                .split(", ")
                .map(|path| path.rsplit("::").next().unwrap())
                .filter(|name| *name != "RefCastCustom");
            self.lines.extend(traits.map(|derived| format!("{name}: impl {derived}")));
        }
    }

    /// Where a user can name all the fields, one more is a break, so they share a line.
    fn fields(
        &mut self,
        owner: &str,
        attributes: &[Attribute],
        fields: &Fields,
        is_shown: fn(&syn::Field) -> bool,
    ) {
        let shown = fields.members().zip(fields).filter(|(_, field)| is_shown(field));
        let shown: Vec<_> =
            shown.map(|(name, field)| format!("{}: {}", text(&name), text(&field.ty))).collect();
        if is_open(attributes) || shown.len() < fields.len() {
            self.lines.extend(shown.iter().map(|field| format!("{owner} {{ {field}, .. }}")));
        } else if shown.is_empty() {
            self.lines.insert(owner.into());
        } else {
            self.lines.insert(format!("{owner} {{ {} }}", shown.join(", ")));
        }
    }

    fn function(&mut self, path: &str, signature: &Signature) {
        let inputs = signature.inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) if receiver.reference.is_none() => "self".into(),
            FnArg::Receiver(receiver) => text(receiver),
            FnArg::Typed(parameter) => text(&parameter.ty),
        });
        let Signature { constness, unsafety, generics, output, .. } = signature;
        let (inputs, bounds) = (inputs.collect::<Vec<_>>().join(", "), &generics.where_clause);
        let [before, after] =
            [quote::quote!(#constness #unsafety fn #generics), quote::quote!(#output #bounds)]
                .map(|part| text(&part));
        self.lines.insert(format!("{path}: {before}({inputs}) {after}").trim_end().into());
    }

    fn implementation(&mut self, block: &ItemImpl) {
        let owner = text(&block.self_ty);
        // Only the last segment, as `fmt::Debug` is also written `std::fmt::Debug`.
        let name = block.trait_.as_ref().map(|(_, path, _)| text(path.segments.last().unwrap()));
        let prefix = name
            .as_ref()
            .map_or(owner.clone(), |name| format!("{owner}: impl{} {name}", text(&block.generics)));
        let names_any =
            |set: &BTreeSet<String>| prefix.split(|c| !is_in_a_word(c)).any(|word| set.contains(word));
        if !names_any(&self.exports) || names_any(&self.private) || name.as_deref() == Some("Drop") {
            return;
        }
        self.lines.extend(name.map(|_| prefix.clone()));
        for item in &block.items {
            match item {
                ImplItem::Fn(item) if is_public(&item.vis) => {
                    self.function(&format!("{prefix}::{}", item.sig.ident), &item.sig)
                }
                ImplItem::Const(item) if is_public(&item.vis) => {
                    self.lines.insert(format!("{prefix}::{}: const {}", item.ident, text(&item.ty)));
                }
                ImplItem::Type(item) => {
                    _ = self.lines.insert(format!("{prefix}, {} = {}", item.ident, text(&item.ty)))
                }
                _ => {}
            }
        }
    }

    /// Reads what a macro writes whatever its input: its body without the repetitions.
    fn macro_rules(&mut self, name: String, rules: TokenStream) {
        let Some(TokenTree::Group(body)) =
            rules.into_iter().filter(|token| matches!(token, TokenTree::Group(_))).last()
        else {
            return;
        };
        let body_text = text(&body);
        let adds_to = |export: &String| {
            ["for", "enum", "struct", "impl"]
                .iter()
                .any(|word| body_text.contains(&format!("{word} {export} ")))
        };
        if self.exports.iter().any(adds_to)
            && !self.private.iter().any(|name| body_text.contains(&format!("impl {name} for")))
        {
            let fixed: syn::File = syn::parse2(without_repetitions(body.stream())).unwrap();
            fixed.items.iter().for_each(|item| self.item(item));
            self.macros.insert(name);
        }
    }

    /// A line for each entry between commas, or for each field of an entry that ends in braces.
    fn macro_call(&mut self, call: &syn::Macro) {
        let (name, mut head) = (text(&call.path), TokenStream::new());
        for token in without_attributes(call.tokens.clone()) {
            match token {
                TokenTree::Group(fields) if fields.delimiter() == Delimiter::Brace => {
                    let (head, fields) =
                        (text(&std::mem::take(&mut head)), text(&without_attributes(fields.stream())));
                    let fields = fields.split(',').map(str::trim).filter(|field| !field.is_empty());
                    self.lines.extend(fields.map(|field| format!("{name}!::{head} {{ {field}, .. }}")));
                }
                other => head.extend([other]),
            }
        }
        let rest = text(&head);
        self.lines.extend(
            rest.split(", ").filter(|entry| !entry.is_empty()).map(|entry| format!("{name}!: {entry}")),
        );
    }
}

fn without_repetitions(tokens: TokenStream) -> TokenStream {
    let (mut kept, mut tokens) = (TokenStream::new(), tokens.into_iter());
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Punct(sign) if sign.as_char() == '$' => {
                _ = tokens.find(|token| token.to_string() == "*")
            }
            TokenTree::Group(group) => kept.extend([TokenTree::from(Group::new(
                group.delimiter(),
                without_repetitions(group.stream()),
            ))]),
            other => kept.extend([other]),
        }
    }
    kept
}

fn without_attributes(tokens: TokenStream) -> TokenStream {
    let mut follows_hash = false;
    let is_kept = |token: &TokenTree| {
        let is_hash = token.to_string() == "#";
        !(std::mem::replace(&mut follows_hash, is_hash) || is_hash)
    };
    tokens.into_iter().filter(is_kept).collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn is_open(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"))
}

/// Spaced much as rustfmt would.
fn text(tokens: &impl ToTokens) -> String {
    let gaps = [" <", "< ", " >", " ,", " ;", " :", ":: ", "& "];
    let spaced = tokens.to_token_stream().to_string();
    gaps.iter()
        .fold(spaced, |text, gap| text.replace(gap, gap.trim()))
        .replace("Fn (", "Fn(")
        .replace("FnMut (", "FnMut(")
}

pub fn is_in_a_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
