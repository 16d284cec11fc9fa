//! What is known at the start or the end of a block, as a sorted list.
//!
//! Neighbouring blocks mostly agree, so the list is cut into pages, which they share. Otherwise
//! thousands of variables in thousands of blocks would take their product in time and memory.

use std::rc::Rc;

use gimlet_base::ScopeId;

use super::effects::StorageId;
use super::subjects::{SourceId, Subjects, TrackId, ValueId};

#[derive(Clone, Copy)]
pub enum Claim {
    Holds(StorageId, ValueId),
    /// The source's bind was the last of the track.
    Bound(TrackId, SourceId),
}

/// A claim in one word, so that lists of them merge quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact(u64);

const BOUND: u64 = 1 << 63;
/// How many places, or tracks, a page is about.
const PAGE_WIDTH: u32 = 32;

impl From<Claim> for Fact {
    #[inline]
    fn from(claim: Claim) -> Fact {
        let pair = |high: usize, low: usize| (high as u64) << 32 | low as u64;
        Fact(match claim {
            Claim::Holds(place, value) => pair(place.index(), value.index()),
            Claim::Bound(track, source) => BOUND | pair(track.index(), source.index()),
        })
    }
}

impl Fact {
    #[inline]
    pub fn claim(self) -> Claim {
        let (high, low) = (((self.0 & !BOUND) >> 32) as usize, self.0 as u32 as usize);
        match self.0 & BOUND {
            0 => Claim::Holds(StorageId::new(high), ValueId::new(low)),
            _ => Claim::Bound(TrackId::new(high), SourceId::new(low)),
        }
    }

    #[inline]
    fn page_number(self) -> u32 {
        (self.0 >> 32) as u32 / PAGE_WIDTH
    }
}

#[derive(Clone)]
struct Page {
    number: u32,
    /// That of all its facts which are not the whole function's, if they have the same.
    scope: Option<ScopeId>,
    /// At least one.
    facts: Rc<[Fact]>,
}

impl Page {
    fn new(facts: &[Fact], subjects: &Subjects) -> Option<Page> {
        let scopes = facts.iter().map(|it| subjects.scope_of(it.claim()));
        let mut inner = scopes.filter(|&it| it != ScopeId::FUNCTION);
        let first = inner.next().unwrap_or(ScopeId::FUNCTION);
        let scope = inner.all(|it| it == first).then_some(first);
        Some(Page { number: facts.first()?.page_number(), scope, facts: facts.into() })
    }

    fn shares_facts_with(&self, other: &Page) -> bool {
        Rc::ptr_eq(&self.facts, &other.facts)
    }
}

#[derive(Clone, Default)]
pub struct Facts(Rc<[Page]>);

impl Facts {
    pub fn new(sorted: &[Fact], subjects: &Subjects) -> Facts {
        Facts(by_page(sorted).filter_map(|(_, facts)| Page::new(facts, subjects)).collect())
    }

    pub fn page_count(&self) -> usize {
        self.0.len()
    }

    fn pages(&self) -> impl Iterator<Item = (u32, &Page)> {
        self.0.iter().map(|page| (page.number, page))
    }

    pub fn contains(&self, fact: Fact) -> bool {
        let index = self.0.binary_search_by_key(&fact.page_number(), |it| it.number);
        index.is_ok_and(|index| self.0[index].facts.binary_search(&fact).is_ok())
    }

    /// Visits in order the facts that only one of the two has, each with whether that is `other`.
    pub fn differences(&self, other: &Facts, mut visit: impl FnMut(Fact, bool)) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        pair(self.pages(), other.pages(), |ours, theirs| {
            if ours.zip(theirs).is_none_or(|(ours, theirs)| !ours.shares_facts_with(theirs)) {
                merge(facts_of(ours), facts_of(theirs), |fact, is_ours, is_theirs| {
                    if is_ours != is_theirs {
                        visit(fact, is_theirs);
                    }
                });
            }
        });
    }
}

/// Makes new lists that share what they can with old ones.
pub struct Editor<'a> {
    subjects: &'a Subjects<'a>,
    pages: Vec<Page>,
    facts: Vec<Fact>,
}

impl<'a> Editor<'a> {
    pub fn new(subjects: &'a Subjects<'a>) -> Self {
        Self { subjects, pages: Vec::new(), facts: Vec::new() }
    }

    /// The facts of `known` that are also in `other`, unless that is all of them.
    pub fn narrowed(&mut self, known: &Facts, other: &Facts) -> Option<Facts> {
        pair(known.pages(), other.pages(), |ours, theirs| match ours.zip(theirs) {
            Some((ours, theirs)) if ours.shares_facts_with(theirs) => self.pages.push(ours.clone()),
            Some((ours, theirs)) => {
                merge(&ours.facts, &theirs.facts, |fact, is_ours, is_theirs| {
                    if is_ours && is_theirs {
                        self.facts.push(fact);
                    }
                });
                self.end_page([ours, theirs]);
            }
            None => {}
        });
        self.finish(known)
    }

    /// Those of `known` and `doubted` that `keeps` accepts, unless that is just `known`. It is told
    /// whether a fact is doubted, and is not asked of a page with no doubts and a scope that `lasts`.
    pub fn revised(
        &mut self,
        known: &Facts,
        doubted: &[Fact],
        lasts: impl Fn(ScopeId) -> bool,
        mut keeps: impl FnMut(Fact, bool) -> bool,
    ) -> Option<Facts> {
        pair(known.pages(), by_page(doubted), |page, doubted| match (page, doubted) {
            (Some(page), None) if page.scope.is_some_and(&lasts) => self.pages.push(page.clone()),
            _ => {
                merge(facts_of(page), doubted.unwrap_or_default(), |fact, _, is_doubted| {
                    if keeps(fact, is_doubted) {
                        self.facts.push(fact);
                    }
                });
                self.end_page(page);
            }
        });
        self.finish(known)
    }

    /// Takes the first of `models` that has the facts at hand, or else makes a page of them.
    fn end_page<'p>(&mut self, models: impl IntoIterator<Item = &'p Page>) {
        let same = models.into_iter().find(|it| it.facts[..] == self.facts[..]).cloned();
        self.pages.extend(same.or_else(|| Page::new(&self.facts, self.subjects)));
        self.facts.clear();
    }

    /// The pages at hand, unless they are those of `known`.
    fn finish(&mut self, known: &Facts) -> Option<Facts> {
        let is_same = self.pages.len() == known.0.len()
            && self.pages.iter().zip(&*known.0).all(|(new, old)| new.shares_facts_with(old));
        let pages = self.pages.drain(..);
        (!is_same).then(|| Facts(pages.collect()))
    }
}

fn facts_of(page: Option<&Page>) -> &[Fact] {
    page.map_or(&[], |it| &it.facts)
}

fn by_page(sorted: &[Fact]) -> impl Iterator<Item = (u32, &[Fact])> {
    sorted.chunk_by(|a, b| a.page_number() == b.page_number()).map(|it| (it[0].page_number(), it))
}

/// Visits each page number of two lists in order, with what each list has for it.
#[inline]
fn pair<A, B>(
    a: impl Iterator<Item = (u32, A)>,
    b: impl Iterator<Item = (u32, B)>,
    mut visit: impl FnMut(Option<A>, Option<B>),
) {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    while let Some(number) =
        a.peek().map(|it| it.0).into_iter().chain(b.peek().map(|it| it.0)).min()
    {
        let first = a.next_if(|it| it.0 == number).map(|it| it.1);
        visit(first, b.next_if(|it| it.0 == number).map(|it| it.1));
    }
}

/// Visits the facts of two lists in order, each with whether the first and the second have it.
#[inline]
fn merge(mut a: &[Fact], mut b: &[Fact], mut visit: impl FnMut(Fact, bool, bool)) {
    while let ([first, after_first @ ..], [second, after_second @ ..]) = (a, b) {
        if first == second {
            visit(*first, true, true);
            (a, b) = (after_first, after_second);
        } else if first < second {
            visit(*first, true, false);
            a = after_first;
        } else {
            visit(*second, false, true);
            b = after_second;
        }
    }
    a.iter().for_each(|&fact| visit(fact, true, false));
    b.iter().for_each(|&fact| visit(fact, false, true));
}
