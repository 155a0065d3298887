//! A rule's `when` and `each`. This is the only module that knows the CEL library.

mod values;

use cel::parser::PrattParser;
use cel::{Context, ExecutionError, IdedExpr, Value};

use crate::map::Rule;
use crate::select::{Selection, Subject};
use crate::suggest;

const VARIABLES: &[&str] =
    &["kind", "app", "tool", "args", "record", "row", "command", "commands", "path", "added", "removed", "url", "host"];

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    /// The rule is kept, or does not apply.
    Holds,
    Broken {
        rows: Vec<u32>,
    },
    CannotTell(String),
}

impl Truth {
    /// One broken case breaks the rule, whatever could not be told about the others.
    pub fn any(cases: impl IntoIterator<Item = Self>) -> Self {
        cases.into_iter().fold(Self::Holds, |so_far, next| match (so_far, next) {
            (Self::Broken { mut rows }, Self::Broken { rows: more }) => {
                rows.extend(more);
                Self::Broken { rows }
            }
            (Self::Holds, truth) | (_, truth @ Self::Broken { .. }) | (truth, _) => truth,
        })
    }
}

/// The library's default parser takes over a millisecond to warm up, which is the hook's whole budget.
fn compile(source: &str) -> Result<IdedExpr, String> {
    PrattParser::new().enable_optional_syntax(true).parse(source).map_err(|errors| {
        errors.errors.first().map_or_else(|| "it does not parse".to_owned(), |error| error.msg.clone())
    })
}

/// Checks an expression when its map is read. An error is the fault and a suggestion.
pub fn validate(source: &str, has_each: bool) -> Result<(), (String, String)> {
    let expression = compile(source).map_err(|fault| {
        let advice = "Compare with ==, join with && and ||, and put text in quotes.";
        (format!("`when` is not valid CEL: {fault}"), advice.to_owned())
    })?;
    for name in expression.references().variables() {
        if name == "row" && !has_each {
            return Err(("`when` uses `row`, but the rule has no `each`".into(), "Add each = \"the list\".".into()));
        }
        if !VARIABLES.contains(&name) && !source.contains(&format!("({name},")) {
            return Err((format!("`when` uses the unknown name `{name}`"), suggest::one_of(name, VARIABLES)));
        }
    }
    Ok(())
}

pub fn evaluate(rule: &Rule, subject: &Subject, selection: &Selection) -> Truth {
    if rule.when.is_none() && rule.each.is_none() {
        return Truth::Broken { rows: Vec::new() };
    }
    let expression = match compile(rule.when.as_deref().unwrap_or("true")) {
        Ok(expression) => expression,
        Err(fault) => return Truth::CannotTell(fault),
    };
    let references = expression.references();
    let uses = |name: &str| references.has_variable(name);
    let context = values::context(subject, &uses);
    let cases = values::cases(subject, selection, &uses);
    Truth::any(cases.into_iter().map(|variables| {
        let mut scope = context.new_inner_scope();
        for (name, value) in variables {
            scope.add_variable_from_value(name, value);
        }
        match &rule.each {
            Some(list) => run_each(&expression, &scope, list, subject),
            None => run(&expression, &scope, None),
        }
    }))
}

fn run_each(expression: &IdedExpr, context: &Context, list: &str, subject: &Subject) -> Truth {
    match values::rows(subject, list) {
        Err(why) => Truth::CannotTell(why),
        Ok(rows) => Truth::any(rows.into_iter().zip(1..).map(|(row, number)| {
            let mut scope = context.new_inner_scope();
            scope.add_variable_from_value("row", row);
            run(expression, &scope, Some(number))
        })),
    }
}

fn run(expression: &IdedExpr, context: &Context, row: Option<u32>) -> Truth {
    match context.resolve(expression) {
        Ok(Value::Bool(true)) => Truth::Broken { rows: row.into_iter().collect() },
        Ok(Value::Bool(false)) | Err(ExecutionError::NoSuchKey(_)) => Truth::Holds,
        Err(ExecutionError::UndeclaredReference(name)) if VARIABLES.contains(&name.as_str()) => Truth::Holds,
        Ok(_) => Truth::CannotTell("`when` gave something other than true or false".into()),
        Err(ExecutionError::FunctionError { message, .. }) => Truth::CannotTell(message),
        Err(fault) => Truth::CannotTell(fault.to_string()),
    }
}
