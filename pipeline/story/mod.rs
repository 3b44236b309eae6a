//! Searches that follow a story: its goals, checkpoints, chapters and outside signals. They know a
//! game only by its [`space::StorySpace`], so they also serve an engine in another process.

pub(crate) mod chapters;
pub(crate) mod find;
pub(crate) mod profile;
pub(crate) mod rules;
pub(crate) mod space;
