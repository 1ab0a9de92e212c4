//! What a file names, found by walking its syntax tree with Lua's rules of scope.

use std::collections::BTreeSet;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::ast::{
    Block, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionDeclaration, Index, LastStmt,
    Parameter, Prefix, Stmt, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::{TokenReference, TokenType};

use crate::base::Name;
use crate::vocabulary::Hook;

/// A larger file is data, and is only compiled and run.
const LARGEST_READ: usize = 256 << 10;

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
    pub member: Option<Word>,
    pub is_method: bool,
    /// Each argument, or the value assigned, if it is a string literal.
    pub literals: Vec<Option<Word>>,
    pub is_call: bool,
    pub in_function: bool,
}

#[derive(Default)]
pub(super) struct Outline {
    /// The globals read inside functions.
    pub reads: Vec<Word>,
    /// The globals written, each with whether that is inside a function.
    pub writes: Vec<(Word, bool)>,
    pub uses: Vec<Use>,
    pub strings: BTreeSet<Name>,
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
                    let value = values.next().and_then(literal);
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
        }
        self.function(declaration.body(), hook, method.is_some());
    }

    fn function(&mut self, body: &FunctionBody, hook: Option<Hook>, is_method: bool) {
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
    }

    fn expressions<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) {
        // A chain of operators may be any length, so it is not followed by recursion.
        let mut waiting: Vec<&Expression> = expressions.into_iter().collect();
        while let Some(expression) = waiting.pop() {
            match expression {
                Expression::BinaryOperator { lhs, rhs, .. } => waiting.extend([&**lhs, &**rhs]),
                Expression::Parentheses { expression, .. } | Expression::UnaryOperator { expression, .. } => {
                    waiting.push(expression);
                }
                Expression::Function(function) => self.function(function.body(), None, false),
                Expression::FunctionCall(call) => self.chain(call.prefix(), call.suffixes(), None),
                Expression::TableConstructor(table) => self.table(table),
                Expression::String(text) => drop(self.outline.strings.insert(word(text).text)),
                Expression::Var(Var::Name(name)) => drop(self.read(name)),
                Expression::Var(Var::Expression(place)) => self.chain(place.prefix(), place.suffixes(), None),
                _ => {}
            }
        }
    }

    fn table(&mut self, table: &TableConstructor) {
        for field in table.fields() {
            match field {
                Field::ExpressionKey { key, value, .. } => self.expressions([&**key, &**value]),
                Field::NameKey { value, .. } => self.expressions([&**value]),
                Field::NoKey(value) => self.expressions([value]),
                _ => {}
            }
        }
    }

    /// `a.b:c(d)[e]`, which may be given the literal `assigned`.
    fn chain<'a>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        assigned: Option<Word>,
    ) {
        let mut subject = Subject::Unknown;
        match prefix {
            Prefix::Name(name) => subject = self.read(name),
            Prefix::Expression(expression) => self.expressions([&**expression]),
            _ => {}
        }
        let mut suffixes = suffixes.peekable();
        while let Some(suffix) = suffixes.next() {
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
            let literals = match arguments {
                Some(arguments) => self.arguments(arguments),
                None => vec![assigned.clone().filter(|_| suffixes.peek().is_none())],
            };
            self.outline.uses.push(Use {
                subject,
                member: member.map(word),
                is_method: matches!(suffix, Suffix::Call(Call::MethodCall(_))),
                literals,
                is_call: arguments.is_some(),
                in_function: self.functions > 0,
            });
        }
    }

    fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Option<Word>> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                self.expressions(arguments);
                return arguments.iter().map(literal).collect();
            }
            FunctionArgs::String(text) => {
                self.outline.strings.insert(word(text).text);
                return vec![Some(word(text))];
            }
            FunctionArgs::TableConstructor(table) => self.table(table),
            _ => {}
        }
        Vec::new()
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

/// One with an escape is left out, as its text is not its value.
fn literal(expression: &Expression) -> Option<Word> {
    let Expression::String(text) = expression else { return None };
    Some(word(text)).filter(|word| !word.text.contains('\\'))
}
