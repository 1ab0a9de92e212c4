//! What a file names, found by walking its syntax tree with Lua's rules of scope.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{
    BinOp, Block, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionDeclaration, Index, LastStmt,
    Parameter, Prefix, Stmt, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};

use crate::base::Name;
use crate::content::{COMPUTED, Literal, Spelt};
use crate::vocabulary::Hook;

/// A larger file is data, and is only compiled and run.
const LARGEST_READ: usize = 256 << 10;
/// No label lies deeper in a call's tables.
const DEEPEST_LITERAL: usize = 8;

#[derive(Clone)]
pub(super) struct Word {
    pub text: Name,
    pub span: Range<usize>,
}

/// What stands before a `.`, a `:` or a call.
#[derive(Clone, PartialEq)]
pub(super) enum Subject {
    Global(Name),
    /// A hook's parameter, counted from 0.
    Parameter(Hook, usize),
    Unknown,
}

/// `subject.member`, `subject:member(...)` or `subject(...)`
pub(super) struct Use {
    pub subject: Subject,
    /// Where its first name stands.
    pub start: Range<usize>,
    pub member: Option<Word>,
    pub is_method: bool,
    /// Each argument, or the value assigned.
    pub literals: Vec<Literal>,
    pub is_call: bool,
    pub in_function: bool,
    /// Why a `wait` here could not work, if that shows.
    pub cannot_wait: Option<String>,
}

/// `subject == "text"` or `subject.member == "text"`
pub(super) struct Comparison {
    pub subject: Subject,
    pub member: Option<Name>,
    pub text: Word,
}

#[derive(Default)]
pub(super) struct Outline {
    /// The globals read inside functions.
    pub reads: Vec<Word>,
    /// The globals written, each with whether that is inside a function.
    pub writes: Vec<(Word, bool)>,
    pub uses: Vec<Use>,
    pub comparisons: Vec<Comparison>,
    /// Each `subject.params.KEY`. The key is `COMPUTED` where the table is used in any other way.
    pub params: Vec<(Subject, Word)>,
    pub strings: BTreeMap<Name, usize>,
    /// The fields that it reads, but for those of `params`.
    pub fields: BTreeSet<Name>,
    /// The functions that it puts into tables.
    pub methods: BTreeSet<Name>,
    /// The names of all its local variables.
    pub locals: BTreeSet<Name>,
}

/// `text` must be Lua that compiles.
pub(super) fn of(text: &str) -> Option<Outline> {
    if text.len() > LARGEST_READ {
        return None;
    }
    let read = || {
        let tree = full_moon::parse_fallible(text, LuaVersion::lua54()).into_result().ok()?;
        let mut walker = Walker::default();
        walker.block(tree.nodes());
        Some(walker.outline)
    };
    // The parser recurses with large frames, and the caller's stack may be small.
    // Its warnings are not worth a panic in the parser.
    std::panic::catch_unwind(|| stacker::grow((32 << 20) + 256 * text.len(), read)).ok()?
}

#[derive(Default)]
struct Walker {
    outline: Outline,
    locals: Vec<(Name, Subject)>,
    functions: usize,
    cannot_wait: Option<String>,
    /// It is in the arguments of `pcall` or `xpcall`.
    is_protected: bool,
}

impl Walker {
    fn block(&mut self, block: &Block) {
        self.scoped(|walker| walker.statements(block));
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        body(self);
        self.outline.locals.extend(self.locals.drain(outer..).map(|(name, _)| name));
    }

    fn statements(&mut self, block: &Block) {
        block.stmts().for_each(|statement| self.statement(statement));
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            self.expressions(last.returns());
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assignment(assignment) => {
                self.expressions(assignment.expressions());
                let mut values = assignment.expressions().iter();
                for variable in assignment.variables() {
                    let value = values.next();
                    match variable {
                        Var::Name(name) => self.write(name),
                        Var::Expression(place) => self.chain(place.prefix(), place.suffixes(), value),
                        _ => {}
                    }
                }
            }
            Stmt::Do(block) => self.block(block.block()),
            Stmt::FunctionCall(call) => self.chain(call.prefix(), call.suffixes(), None),
            Stmt::FunctionDeclaration(declaration) => self.declaration(declaration),
            Stmt::GenericFor(each) => self.scoped(|walker| {
                walker.expressions(each.expressions());
                walker.declare(each.names());
                walker.block(each.block());
            }),
            Stmt::NumericFor(each) => self.scoped(|walker| {
                walker.expressions([each.start(), each.end()].into_iter().chain(each.step()));
                walker.declare([each.index_variable()]);
                walker.block(each.block());
            }),
            Stmt::If(choice) => {
                let others =
                    choice.else_if().into_iter().flatten().map(|other| (other.condition(), other.block()));
                for (condition, block) in [(choice.condition(), choice.block())].into_iter().chain(others) {
                    self.expressions([condition]);
                    self.block(block);
                }
                choice.else_block().inspect(|block| self.block(block));
            }
            Stmt::LocalAssignment(local) => {
                self.expressions(local.expressions());
                self.declare(local.names());
            }
            Stmt::LocalFunction(local) => {
                self.declare([local.name()]);
                self.function(local.body(), None, false);
            }
            Stmt::Repeat(repeat) => self.scoped(|walker| {
                walker.statements(repeat.block());
                walker.expressions([repeat.until()]);
            }),
            Stmt::While(repeat) => {
                self.expressions([repeat.condition()]);
                self.block(repeat.block());
            }
            _ => {}
        }
    }

    fn declaration(&mut self, declaration: &FunctionDeclaration) {
        let (names, method) = (declaration.name().names(), declaration.name().method_name());
        let Some(first) = names.iter().next() else { return };
        let mut hook = None;
        if names.len() == 1 && method.is_none() {
            self.write(first);
            hook = Hook::named(&word(first).text);
        } else {
            self.read(first);
            self.outline.methods.extend(method.or(names.iter().last()).map(|name| word(name).text));
        }
        self.function(declaration.body(), hook, method.is_some());
    }

    fn function(&mut self, body: &FunctionBody, hook: Option<Hook>, is_method: bool) {
        let reason = match hook {
            Some(hook) if hook.answers_at_once() => Some(format!("in `{}`, whose answer is needed at once; start a timer with `self:after`, and wait there", hook.name())),
            _ if self.is_protected => Some("inside `pcall`, as that cannot be saved; wait before or after it".into()),
            _ => (self.functions > 0).then(|| "in a function that is made inside another, as a hook's cannot be saved; define it at the top level of the file".into()),
        };
        let outer = std::mem::replace(&mut self.cannot_wait, reason);
        self.functions += 1;
        self.scoped(|walker| {
            walker.locals.extend(is_method.then(|| ("self".into(), Subject::Unknown)));
            for (index, parameter) in body.parameters().iter().enumerate() {
                if let Parameter::Name(name) = parameter {
                    walker.locals.push((
                        word(name).text,
                        hook.map_or(Subject::Unknown, |hook| Subject::Parameter(hook, index)),
                    ));
                }
            }
            walker.block(body.block());
        });
        self.functions -= 1;
        self.cannot_wait = outer;
    }

    fn expressions<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) {
        // A chain of operators may be any length, so it is not followed by recursion.
        let mut waiting: Vec<&Expression> = expressions.into_iter().collect();
        while let Some(expression) = waiting.pop() {
            match expression {
                Expression::BinaryOperator { lhs, rhs, binop } => {
                    if matches!(binop, BinOp::TwoEqual(_) | BinOp::TildeEqual(_)) {
                        let found = self.comparison(lhs, rhs).or_else(|| self.comparison(rhs, lhs));
                        self.outline.comparisons.extend(found);
                    }
                    waiting.extend([&**lhs, &**rhs]);
                }
                Expression::Parentheses { expression, .. } | Expression::UnaryOperator { expression, .. } => {
                    waiting.push(expression);
                }
                Expression::Function(function) => self.function(function.body(), None, false),
                Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes(), None),
                Expression::TableConstructor(table) => self.table(table),
                Expression::String(text) => self.string(text),
                Expression::Var(Var::Name(name)) => drop(self.read(name)),
                Expression::Var(Var::Expression(place)) => self.chain(place.prefix(), place.suffixes(), None),
                _ => {}
            }
        }
    }

    fn string(&mut self, text: &TokenReference) {
        *self.outline.strings.entry(word(text).text).or_default() += 1;
    }

    fn comparison(&mut self, value: &Expression, text: &Expression) -> Option<Comparison> {
        let (Expression::Var(variable), Expression::String(text)) = (value, text) else { return None };
        let (name, member) = match variable {
            Var::Name(name) => (name, None),
            Var::Expression(place) => match (place.prefix(), &place.suffixes().collect::<Vec<_>>()[..]) {
                (Prefix::Name(name), [Suffix::Index(Index::Dot { name: member, .. })]) => {
                    (name, Some(word(member).text))
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Comparison { subject: self.local(&word(name).text)?.clone(), member, text: quoted(text) })
    }

    fn table(&mut self, table: &TableConstructor) {
        for field in table.fields() {
            match field {
                Field::ExpressionKey { key, value, .. } => self.expressions([&**key, &**value]),
                Field::NameKey { key, value, .. } => {
                    if matches!(**value, Expression::Function(_)) {
                        self.outline.methods.insert(word(key).text);
                    }
                    self.expressions([&**value]);
                }
                Field::NoKey(value) => self.expressions([value]),
                _ => {}
            }
        }
    }

    /// `a.b:c(d)[e]`, which may be `assigned` a value.
    fn chain<'a>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        assigned: Option<&Expression>,
    ) {
        let mut subject = Subject::Unknown;
        match prefix {
            Prefix::Name(name) => subject = self.read(name),
            Prefix::Expression(expression) => self.expressions([&**expression]),
            _ => {}
        }
        let mut suffixes = suffixes.peekable();
        let mut in_params = false;
        while let Some(suffix) = suffixes.next() {
            let of_params = std::mem::take(&mut in_params);
            let subject = std::mem::replace(&mut subject, Subject::Unknown);
            let (member, arguments) = match suffix {
                Suffix::Call(Call::AnonymousCall(arguments)) => (None, Some(&**arguments)),
                Suffix::Call(Call::MethodCall(call)) => (Some(call.name()), Some(call.args())),
                Suffix::Index(Index::Dot { name, .. }) => match suffixes.peek() {
                    Some(Suffix::Call(Call::AnonymousCall(arguments))) => {
                        suffixes.next();
                        (Some(name), Some(&**arguments))
                    }
                    _ => (Some(name), None),
                },
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    self.expressions([&**expression]);
                    continue;
                }
                _ => continue,
            };
            let assigned = assigned.filter(|_| suffixes.peek().is_none());
            let literals = match arguments {
                Some(arguments) => {
                    let is_pcall = matches!(&subject, Subject::Global(name) if member.is_none() && matches!(name.as_str(), "pcall" | "xpcall"));
                    let outer = std::mem::replace(&mut self.is_protected, is_pcall);
                    (self.arguments(arguments), self.is_protected = outer).0
                }
                None => assigned.iter().map(|value| literal(value, 0)).collect(),
            };
            match (member.filter(|_| arguments.is_none()).map(word), assigned) {
                (Some(field), Some(Expression::Function(_))) => _ = self.outline.methods.insert(field.text),
                (Some(field), None) if field.text == "params" => {
                    let key = match suffixes.peek() {
                        Some(Suffix::Index(Index::Dot { name, .. })) => word(name),
                        Some(Suffix::Index(Index::Brackets { expression, .. })) => key(expression),
                        _ => Word { text: COMPUTED.into(), ..field },
                    };
                    self.outline.params.push((subject.clone(), key));
                    in_params = true;
                }
                (Some(field), None) if !of_params => _ = self.outline.fields.insert(field.text),
                _ => {}
            }
            let start = if let Prefix::Name(name) = prefix { word(name).span } else { 0..0 };
            self.outline.uses.push(Use {
                start,
                cannot_wait: self.cannot_wait.clone(),
                subject,
                member: member.map(word),
                is_method: matches!(suffix, Suffix::Call(Call::MethodCall(_))),
                literals,
                is_call: arguments.is_some(),
                in_function: self.functions > 0,
            });
        }
    }

    fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Literal> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                self.expressions(arguments);
                arguments.iter().map(|argument| literal(argument, 0)).collect()
            }
            FunctionArgs::String(text) => {
                self.string(text);
                vec![quoted(text).into()]
            }
            FunctionArgs::TableConstructor(table) => {
                self.table(table);
                vec![table_literal(table, 0)]
            }
            _ => Vec::new(),
        }
    }

    fn declare<'a>(&mut self, names: impl IntoIterator<Item = &'a TokenReference>) {
        self.locals.extend(names.into_iter().map(|name| (word(name).text, Subject::Unknown)));
    }

    /// Under a local `_ENV`, nothing is known of any free name.
    fn local(&mut self, name: &str) -> Option<&mut Subject> {
        self.locals
            .iter_mut()
            .rev()
            .find(|(local, _)| *local == name || *local == "_ENV")
            .map(|(_, subject)| subject)
    }

    fn read(&mut self, name: &TokenReference) -> Subject {
        let name = word(name);
        if let Some(subject) = self.local(&name.text) {
            return subject.clone();
        }
        self.outline.reads.extend((self.functions > 0).then(|| name.clone()));
        Subject::Global(name.text)
    }

    fn write(&mut self, name: &TokenReference) {
        let name = word(name);
        match self.local(&name.text) {
            Some(subject) => *subject = Subject::Unknown,
            None => self.outline.writes.push((name, self.functions > 0)),
        }
    }
}

fn word(token: &TokenReference) -> Word {
    let text = match token.token_type() {
        TokenType::Identifier { identifier: text } | TokenType::StringLiteral { literal: text, .. } => {
            text.as_str()
        }
        _ => "",
    };
    Word { text: text.into(), span: token.start_position().bytes()..token.end_position().bytes() }
}

impl From<Word> for Literal {
    fn from(Word { text, span }: Word) -> Self {
        Self { span, value: Spelt::Text(text) }
    }
}

/// A string with an escape counts as computed, as its text is not its value.
fn quoted(token: &TokenReference) -> Word {
    let word = word(token);
    if word.text.contains('\\') { Word { text: COMPUTED.into(), ..word } } else { word }
}

fn key(expression: &Expression) -> Word {
    match expression {
        Expression::String(text) => quoted(text),
        _ => Word { text: COMPUTED.into(), span: 0..0 },
    }
}

fn literal(expression: &Expression, depth: usize) -> Literal {
    match expression {
        Expression::TableConstructor(table) if depth < DEEPEST_LITERAL => table_literal(table, depth),
        Expression::Symbol(symbol) if symbol.token().to_string() == "..." => key(expression).into(),
        Expression::Symbol(_) | Expression::Number(_) | Expression::Function(_) => {
            Literal { span: 0..0, value: Spelt::Nameless }
        }
        _ => key(expression).into(),
    }
}

fn table_literal(table: &TableConstructor, depth: usize) -> Literal {
    let (mut items, mut fields) = (Vec::new(), Vec::new());
    for field in table.fields() {
        let (key, value) = match field {
            Field::NameKey { key, value, .. } => (word(key), value),
            Field::ExpressionKey { key: expression, value, .. } => (key(expression), value),
            Field::NoKey(value) => {
                items.push(literal(value, depth + 1));
                continue;
            }
            _ => continue,
        };
        fields.push((key.text, key.span, literal(value, depth + 1)));
    }
    let (open, close) = table.braces().tokens();
    Literal {
        span: word(open).span.start..word(close).span.end,
        value: if fields.is_empty() { Spelt::List(items) } else { Spelt::Table(fields) },
    }
}
