//! The names that stand in a file where a row of the vocabulary takes one.

use super::outline::{Comparison, Outline, Subject, Use, Word};
use crate::content::{COMPUTED, Literal, Mention, Mentioned, Overrides, ScriptFacts, Spelt};
use crate::vocabulary::{self, About, Class, Form, Hook, Section, Signature};

pub(super) fn of_file(outline: Outline, facts: &mut ScriptFacts) {
    let mut mention =
        |of, Word { text, span }| facts.mentions.push(Mention { of, name: text, span, method: None });
    for (subject, key) in outline.params {
        let is_own = matches!(subject, Subject::Parameter(_, 0));
        mention(
            if is_own { Mentioned::OwnParam } else { Mentioned::Label(vocabulary::Use::ReadsParam) },
            key,
        );
    }
    for Comparison { subject, member, text } in outline.comparisons {
        let how = match (&subject, classes(&subject), member.as_deref()) {
            (Subject::Parameter(Hook::OnSignal, 1), _, None) => vocabulary::Use::AsksSignal,
            (_, [Class::Hit], Some("type")) => vocabulary::Use::ResistsDamage,
            _ => continue,
        };
        mention(Mentioned::Label(how), text);
    }
    (facts.strings, facts.fields, facts.methods) = (outline.strings, outline.fields, outline.methods);
    facts.is_outlined = true;
}

/// `global` is the subject's name, if it is one of the sandbox's.
pub(super) fn of_use(used: &Use, global: Option<&str>, facts: &mut ScriptFacts) {
    let is_world = global == Some("world");
    let Some(member) = &used.member else {
        let (call, mut found) = (
            Class::Global.calls().find(|call| Some(call.name) == global),
            Found { facts, method: None, made: None },
        );
        return call
            .into_iter()
            .flat_map(|call| arguments(call, &used.literals))
            .for_each(|(about, value)| found.value(about.form, value));
    };
    let known = if is_world { &[Class::World] } else { classes(&used.subject) };
    let classes = if known.is_empty() && used.is_method {
        &[Class::Thing, Class::Status, Class::Incoming]
    } else {
        known
    };
    let mut found = Found { facts, method: known.is_empty().then_some(member), made: None };
    let mut calls = classes.iter().flat_map(|class| class.calls()).filter(|call| member.text == call.name);
    let Some(call) = calls.next().filter(|_| used.is_method != is_world) else {
        let field = classes.iter().flat_map(|class| class.fields()).find(|field| member.text == field.name);
        let assigned = field.and_then(|field| field.takes).zip(used.literals.first());
        return assigned.into_iter().for_each(|(form, value)| found.value(form, value));
    };
    let computed = Literal { span: member.span.clone(), value: Spelt::Text(COMPUTED.into()) };
    if !used.is_call {
        // It is handed on, as to `pcall`, and may be given anything.
        return call
            .arguments
            .iter()
            .chain(call.options)
            .for_each(|it| found.value(it.about.form, &computed));
    }
    let first = |call: &Signature| call.arguments.first().map(|argument| argument.about.form);
    if let (Some(Form::Label(one)), Some(Form::Label(other)), Some(value)) =
        (first(call), calls.next().and_then(first), used.literals.first())
    {
        return found.name(Mentioned::EitherLabel(one, other), value);
    }
    arguments(call, &used.literals).for_each(|(about, value)| found.value(about.form, value));
    let Some(options) = used.literals.get(call.arguments.iter().map(|it| width(&it.about)).sum::<usize>())
    else {
        return;
    };
    for About { name, form, .. } in call.options.iter().map(|option| option.about) {
        match (&options.value, form) {
            (Spelt::Table(given), Form::Placement) => {
                let keys = given.iter().filter(|(key, ..)| !call.lua_options().any(|own| *key == own.name));
                found.overrides(Literal {
                    span: options.span.clone(),
                    value: Spelt::Table(keys.cloned().collect()),
                });
            }
            (Spelt::Table(given), _) => {
                given
                    .iter()
                    .filter(|(key, ..)| *key == name)
                    .for_each(|(.., value)| found.value(form, value));
            }
            (Spelt::Text(_), _) => found.value(form, &computed),
            _ => {}
        }
    }
}

/// Each parameter of a call that is given, with its first value.
pub(super) fn arguments<'a>(
    call: &'static Signature,
    mut given: &'a [Literal],
) -> impl Iterator<Item = (About, &'a Literal)> {
    call.arguments.iter().map_while(move |argument| {
        let first = given.first()?;
        given = given.get(width(&argument.about)..).unwrap_or_default();
        Some((argument.about, first))
    })
}

/// How many of Lua's values a parameter takes.
fn width(about: &About) -> usize {
    if let Form::Coordinates(_) = about.form { 2 } else { 1 }
}

/// The string, if it is one that is written out.
pub(super) fn text(literal: &Literal) -> Option<Word> {
    let Spelt::Text(text) = &literal.value else { return None };
    (*text != COMPUTED).then(|| Word { text: text.clone(), span: literal.span.clone() })
}

/// What a hook's parameter can be; nothing for any other subject.
fn classes(subject: &Subject) -> &'static [Class] {
    match subject {
        Subject::Parameter(hook, 0) => hook.owners(),
        Subject::Parameter(hook, index) => {
            hook.parameters().get(index - 1).map_or(&[], |(_, classes)| classes)
        }
        _ => &[],
    }
}

/// Takes down what one call names.
struct Found<'a> {
    facts: &'a mut ScriptFacts,
    method: Option<&'a Word>,
    /// The definition that the call makes or runs.
    made: Option<(Section, crate::base::Name)>,
}

impl Found<'_> {
    fn value(&mut self, form: Form, literal: &Literal) {
        match (form, &literal.value) {
            (Form::Reference(section), Spelt::Text(name)) => {
                self.made = Some((section, name.clone()));
                if text(literal).is_some() {
                    self.name(Mentioned::Definition(section), literal);
                }
            }
            (Form::Label(how), _) => self.name(Mentioned::Label(how), literal),
            (Form::Destination, _) => self.name(Mentioned::Label(vocabulary::Use::NeedsTag), literal),
            (Form::List(item), Spelt::List(items)) => items.iter().for_each(|each| self.value(*item, each)),
            (Form::List(item), _) => self.value(*item, literal),
            (Form::Table, _) => {
                let params = vec![("params".into(), literal.span.clone(), literal.clone())];
                self.overrides(Literal { span: literal.span.clone(), value: Spelt::Table(params) });
            }
            (Form::Placement, _) => self.overrides(literal.clone()),
            _ => {}
        }
    }

    fn name(&mut self, of: Mentioned, Literal { span, value }: &Literal) {
        if let Spelt::Text(name) = value {
            let method = self.method.map(|method| method.text.clone());
            self.facts.mentions.push(Mention { of, name: name.clone(), span: span.clone(), method });
        }
    }

    fn overrides(&mut self, keys: Literal) {
        let method = self.method.map(|method| method.text.clone());
        self.facts.placements.extend(self.made.clone().map(|of| Overrides { of, keys, method }));
    }
}
