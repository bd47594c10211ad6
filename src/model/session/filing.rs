//! How the person keeps track of a session. None of it reaches the model.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::locale::Result;
use crate::model::text::{check_length, check_name};
use crate::phrase;

const TITLE_CHARS_MAX: usize = 200;
const LABELS_MAX: usize = 32;

words! {
    #[derive(Default)]
    WorkStatus {
        ToDo = "to-do",
        #[default]
        InProgress = "in-progress",
        InReview = "in-review",
        Done = "done",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filing {
    pub status: WorkStatus,
    pub labels: BTreeSet<String>,
    pub archived: bool,
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, deny_unknown_fields)]
pub struct FilingEdit {
    pub title: Option<String>,
    pub status: Option<WorkStatus>,
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub add_labels: Vec<String>,
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub remove_labels: Vec<String>,
    pub archived: Option<bool>,
}

impl Filing {
    /// Also checks the edit's title, which the session keeps itself.
    pub fn edited(&self, edit: &FilingEdit) -> Result<Self> {
        if let Some(title) = &edit.title {
            crate::model::text::check_message(title)?;
            check_length("title", title, TITLE_CHARS_MAX)?;
        }
        edit.add_labels.iter().try_for_each(|label| check_name(label))?;
        let labels = self.labels.iter().chain(&edit.add_labels).filter(|label| !edit.remove_labels.contains(label));
        let labels: BTreeSet<_> = labels.cloned().collect();
        if labels.len() > LABELS_MAX {
            return Err(phrase!("too-many-labels", max = LABELS_MAX));
        }
        Ok(Self {
            status: edit.status.unwrap_or(self.status),
            labels,
            archived: edit.archived.unwrap_or(self.archived),
        })
    }
}

impl FilingEdit {
    pub fn archiving() -> Self {
        Self { archived: Some(true), ..Self::default() }
    }
}
