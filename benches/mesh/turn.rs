//! A turn of work as an agent might do it, cut from the project's own English, Chinese and code.

const ENGLISH: &str = concat!(
    include_str!("../../docs/sessions.md"),
    include_str!("../../docs/architecture.md"),
    include_str!("../../docs/api.md")
);
const CHINESE: &str = concat!(include_str!("../../README.zh-CN.md"), include_str!("../../locales/zh-CN/messages.ftl"));
const CODE: &str = concat!(
    include_str!("../../src/model/access.rs"),
    include_str!("../../src/actors/session/mod.rs"),
    include_str!("../../src/store/writer.rs"),
    include_str!("../../web/src/conversation/Conversation.tsx"),
    include_str!("../../Cargo.lock"),
);

/// With its message, its approval and the answer, a turn is 80 events.
const STEPS: usize = 25;

pub struct Turn {
    pub message: &'static str,
    pub steps: Vec<Step>,
    pub asked: &'static str,
    pub thought: &'static str,
    pub reply: &'static str,
}

pub struct Step {
    pub remark: &'static str,
    pub command: &'static str,
    pub output: &'static str,
}

impl Turn {
    pub fn new(seed: u64) -> Self {
        let (mut cutter, prose) = (Cutter::new(seed), prose(seed));
        let step =
            |_| Step { remark: cutter.cut(prose, 150), command: cutter.cut(CODE, 60), output: cutter.cut(CODE, 600) };
        Self {
            steps: (0..STEPS).map(step).collect(),
            message: cutter.cut(prose, 100),
            asked: cutter.cut(CODE, 60),
            thought: cutter.cut(prose, 400),
            reply: cutter.cut(prose, 600),
        }
    }

    pub fn text_bytes(&self) -> usize {
        let steps = self.steps.iter().flat_map(|step| [step.remark, step.command, step.output]);
        steps.chain([self.message, self.asked, self.thought, self.reply]).map(str::len).sum()
    }
}

fn prose(seed: u64) -> &'static str {
    if seed.is_multiple_of(2) { ENGLISH } else { CHINESE }
}

struct Cutter(blake3::OutputReader);

impl Cutter {
    fn new(seed: u64) -> Self {
        Self(blake3::Hasher::new().update(&seed.to_be_bytes()).finalize_xof())
    }

    fn fraction(&mut self) -> f64 {
        let mut bytes = [0; 4];
        self.0.fill(&mut bytes);
        f64::from(u32::from_be_bytes(bytes)) / f64::from(u32::MAX)
    }

    /// Half are shorter than `median` bytes, and one in a hundred is ten times as long.
    fn cut(&mut self, text: &'static str, median: u16) -> &'static str {
        let normal = (0..12).map(|_| self.fraction()).sum::<f64>() - 6.0;
        let length = ((f64::from(median) * normal.exp()) as usize).clamp(16, text.len());
        let start = (self.fraction() * (text.len() - length) as f64) as usize;
        &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + length)]
    }
}
