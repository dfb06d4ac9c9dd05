//! The screens on which a paper's study is chosen and run.

use ciphergauge_measure::Paths;
use ciphergauge_service::{Request, ResultsFrom};
use ciphergauge_studies::{Study, command_line};

use crate::{
    Console,
    dialogs::{Item, choose},
    outcome::{About, Question},
    page::Page,
    terminal::{Stop, Terminal},
};

impl Console {
    pub(crate) fn repeat_a_study(&mut self, terminal: &mut Terminal) -> Result<(), Stop> {
        let papers = Study::papers();
        let items: Vec<Item> = papers.iter().map(|study| Item::new(study.title(), "")).collect();
        let (mut place, mut problem) = (0, None::<String>);
        loop {
            let opened_at = place;
            let page = |place: usize| {
                Page::new("Repeat a study", "↑↓ move  Enter choose  Esc main menu")
                    .introduced("Each repeats a paper's experiment here, and tests its claims.")
                    .noting(papers[place].summary())
                    .complaining(problem.as_deref().filter(|_| place == opened_at))
                    .with_command(self.study_command(&papers[place], false))
            };
            let Some(paper) = choose(terminal, &items, &mut place, page)? else { return Ok(()) };
            problem = self.run_study(terminal, &papers[paper])?;
        }
    }

    /// Gives what went wrong, if anything did.
    fn run_study(&mut self, terminal: &mut Terminal, study: &Study) -> Result<Option<String>, Stop> {
        let scales = [
            Item::new("Quick", "scaled down, to end within 30 seconds"),
            Item::new("Whole", "as in the paper; it can take some minutes"),
        ];
        let page = |scale| {
            Page::new("Repeat a study", "↑↓ move  Enter start  Esc back")
                .introduced(study.title())
                .with_command(self.study_command(study, scale == 0))
        };
        let Some(scale) = choose(terminal, &scales, &mut 0, page)? else { return Ok(None) };
        let (name, quick, from) = (study.name().into(), scale == 0, ResultsFrom::Run(self.base.clone()));
        let request = Request::Study { name, studies: vec![study.clone()], quick, from };
        let question = Question::Study { name: study.name().into(), quick };
        self.perform(terminal, request, About::new(study.title(), self.study_command(study, quick), question))
    }

    fn study_command(&self, study: &Study, quick: bool) -> String {
        command_line(study, quick, &self.base, Paths::Whole).unwrap_or_default()
    }
}
