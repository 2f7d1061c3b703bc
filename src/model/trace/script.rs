//! What a reproducer does, apart from how C says it.

use super::{Call, Contents, Expectation, HostAction, HostData};
use crate::model::{Id, Role};
use opencl_sys::CL_SUCCESS;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub statements: Vec<Statement>,
    /// Where the statements that show the failure begin.
    pub verdict: usize,
    /// As it is before the first statement.
    pub host_data: Vec<HostData>,
}

impl Script {
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.statements.iter().filter_map(Statement::call)
    }

    pub fn mentions(&self, id: Id) -> bool {
        self.statements.iter().any(|statement| statement.all_ids().contains(&id))
    }

    /// The call that gives this object.
    pub fn creation(&self, object: Id) -> Option<&Call> {
        self.calls().find(|call| call.result == Some(object))
    }

    pub fn data(&self, id: Id) -> Option<&HostData> {
        self.host_data.iter().find(|data| data.id == id)
    }

    pub fn data_mut(&mut self, id: Id) -> Option<&mut HostData> {
        self.host_data.iter_mut().find(|data| data.id == id)
    }

    /// Keeps the statements at the positions that `keep` accepts, and the host data that those mention.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.verdict = (0..self.verdict).filter(|&position| keep(position)).count();
        let mut positions = 0..;
        self.statements.retain(|_| positions.next().is_some_and(&keep));
        let mentioned: HashSet<Id> = self.statements.iter().flat_map(Statement::ids).collect();
        self.host_data.retain(|data| mentioned.contains(&data.id));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statement {
    Call {
        call: Call,
        thread: usize,
        /// The statuses that the call may return, if the case has checked them. Otherwise it has to succeed.
        /// None are listed where the case went on without looking at an error, and then any will do.
        accepted: Option<Vec<i32>>,
    },
    Host(HostAction),
    /// The program passes at once unless the memory holds this.
    Given(Contents),
    Expect(Expectation),
    /// The program fails if it gets here, since it has then seen all the values that broke a rule.
    SameValues,
}

impl Statement {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Call { call, .. } = self { Some(call) } else { None }
    }

    /// Whether it is a call for which only errors are right.
    pub fn must_be_refused(&self) -> bool {
        matches!(self, Self::Call { accepted: Some(codes), .. } if !codes.is_empty() && !codes.contains(&CL_SUCCESS))
    }

    pub fn role(&self) -> Option<Role> {
        self.call()?.function.role
    }

    /// Less those of the session.
    pub fn ids(&self) -> Vec<Id> {
        self.all_ids().into_iter().filter(|id| !id.is_of_session()).collect()
    }

    pub fn all_ids(&self) -> Vec<Id> {
        match self {
            Self::Call { call, .. } => call.ids(),
            Self::Host(action) => action.ids(),
            Self::Given(contents) => vec![contents.memory],
            Self::Expect(expectation) => expectation.ids(),
            Self::SameValues => Vec::new(),
        }
    }
}
