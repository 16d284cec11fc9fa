//! Reads ahead of the parser, which runs on another thread.
//!
//! The parser gets a *follower*: a preprocessor that reads no file, but is sent batches of tokens.
//! Each batch brings the names, spellings and files that are new, and what was reported between
//! its tokens. So the parser sees just what it would on one thread.
//!
//! In two places the parser has a say in what comes next: `#pragma GCC target` changes macros, and
//! an initializer takes the bytes of an `#embed` in bulk. There the batch ends, and the leader
//! waits for a reply.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};

use gimlet_base::crew::Crew;
use gimlet_base::diagnostic::Report;
use gimlet_base::target::Features;
use gimlet_base::{Interner, Name, Span, Text};

use crate::{Finished, Preprocessor, Token, TokenKind};

/// Enough to be worth waking a thread for.
const BATCH_TOKENS: usize = 2048;
/// How many batches the leader may be ahead.
const LEAD: usize = 16;

/// What the parser may ask about, besides tokens and diagnostics.
pub(crate) enum News {
    File { name: String, text: Text, included_at: Span, is_system: bool },
    Line { offset: u32, line: u32, name: Option<String>, is_system: bool },
    Ident(String, Span),
    FallthroughMacro(Span),
}

#[derive(Default)]
struct Batch {
    tokens: Vec<Token>,
    /// Each with the position of the token that it comes before.
    reports: Vec<(usize, Report)>,
    news: Vec<News>,
    /// The texts of the new names, end to end, and their lengths.
    names: (String, Vec<usize>),
    spellings: Vec<u8>,
    /// An `#embed` goes on after the last token, with this part of this file.
    embedding: Option<(Text, Range<usize>)>,
}

impl Batch {
    fn needs_reply(&self) -> bool {
        self.embedding.is_some() || self.ends_with(TokenKind::PragmaEnd)
    }

    fn ends_with(&self, kind: TokenKind) -> bool {
        self.tokens.last().is_some_and(|last| last.kind == kind)
    }
}

#[derive(Default)]
struct Reply {
    /// The arguments of [`Preprocessor::change_features`].
    features: Option<(Features, Features, Span)>,
    /// What is left of the `#embed`.
    embedded: Range<usize>,
}

/// A follower's place among the tokens. Any other preprocessor has none.
#[derive(Default)]
pub(crate) struct Feed {
    tokens: Vec<Token>,
    position: usize,
    /// The tokens before this one can be handed out with no more ado.
    stop: usize,
    link: Option<Box<Link>>,
}

struct Link {
    batches: Receiver<Batch>,
    replies: Sender<Reply>,
    /// The reply that is due at the end of the batch.
    reply: Option<Reply>,
    /// The batch's remaining reports, last first.
    reports: Vec<(usize, Report)>,
    /// For each of the leader's names, the follower's. The parser makes names of its own.
    names: Vec<Name>,
    is_embedding: bool,
}

impl Feed {
    #[inline]
    pub fn next(&mut self) -> Option<Token> {
        let token = *self.tokens[..self.stop].get(self.position)?;
        self.position += 1;
        Some(token)
    }

    #[inline]
    pub fn is_follower(&self) -> bool {
        self.link.is_some()
    }

    /// Whether the rest of an `#embed` comes next.
    #[inline]
    pub fn is_at_embedding(&self) -> bool {
        self.position == self.tokens.len() && self.link.as_ref().is_some_and(|it| it.is_embedding)
    }

    /// Keeps a change of features for the leader, if there is one.
    pub fn passes_on(&mut self, change: (Features, Features, Span)) -> bool {
        let reply = self.link.as_mut().and_then(|link| link.reply.as_mut());
        reply.map(|reply| reply.features = Some(change)).is_some()
    }
}

impl Preprocessor<'_> {
    /// Has a helper of the crew, if it has one, run `parse` while this thread preprocesses. No token
    /// may have been read yet.
    pub fn read_ahead<T: Send>(
        mut self,
        crew: &Crew,
        parse: impl FnOnce(&mut Preprocessor) -> T + Send,
    ) -> (T, Finished) {
        if !crew.has_helper() {
            return (parse(&mut self), self.finish());
        }
        let ((to_follower, batches), (replies, from_follower)) = (sync_channel(LEAD), channel());
        let (reply, reports, names) = Default::default();
        let link = Link { batches, replies, reply, reports, names, is_embedding: false };
        let (options, features, search) = (self.options, self.features, self.search.nowhere());
        let (sources, diagnostics) = (self.sources.clone(), self.diagnostics.clone());
        let follow = move || {
            let mut follower = Preprocessor {
                names: Interner::with_capacity(crate::USUAL_NAMES),
                sources,
                diagnostics,
                feed: Feed { link: Some(Box::new(link)), ..Feed::default() },
                ..Preprocessor::blank(options, search, features)
            };
            (parse(&mut follower), follower.names, follower.diagnostics)
        };
        let ((), (parsed, names, diagnostics)) =
            crew.join(|| self.lead(to_follower, from_follower), follow);
        self.diagnostics = diagnostics;
        (parsed, Finished { names, ..self.finish() })
    }

    /// Notes something for the follower, if there is one.
    #[inline]
    pub(crate) fn tell(&mut self, news: impl FnOnce() -> News) {
        if let Some(list) = &mut self.news {
            list.push(news());
        }
    }

    /// Sends batches until the input ends, or the follower has gone.
    fn lead(&mut self, batches: SyncSender<Batch>, replies: Receiver<Reply>) {
        self.diagnostics.keep_reports();
        self.news = Some(Vec::new());
        let (mut names, mut spellings) = (0, 0);
        loop {
            let mut batch = self.next_batch();
            let (text, lengths) = self.names.since(names);
            batch.names = (text.into(), lengths.collect());
            batch.spellings = self.spellings.since(spellings).into();
            (names, spellings) = (self.names.count(), self.spellings.size());
            let (needs_reply, is_last) = (batch.needs_reply(), batch.ends_with(TokenKind::Eof));
            if batches.send(batch).is_err() || is_last {
                return;
            }
            if needs_reply {
                let Ok(Reply { features, embedded }) = replies.recv() else { return };
                if self.embedded_ahead().is_some() {
                    self.embedding.remaining = embedded;
                }
                if let Some((old, new, span)) = features {
                    self.change_features(old, new, span);
                }
            }
        }
    }

    fn next_batch(&mut self) -> Batch {
        let mut batch = Batch { tokens: Vec::with_capacity(BATCH_TOKENS), ..Batch::default() };
        loop {
            let token = self.read_token_in_place();
            if let Some(reports) = self.diagnostics.take_reports() {
                batch.reports.extend(reports.map(|report| (batch.tokens.len(), report)));
            }
            batch.tokens.push(token);
            if self.embedded_ahead().is_some() {
                let rest = (self.embedding.bytes.clone(), self.embedding.remaining.clone());
                batch.embedding = Some(rest);
                break;
            }
            let is_full = batch.tokens.len() == BATCH_TOKENS;
            if is_full || matches!(token.kind, TokenKind::PragmaEnd | TokenKind::Eof) {
                break;
            }
        }
        Batch { news: self.news.replace(Vec::new()).unwrap_or_default(), ..batch }
    }

    /// A follower's next token, if reports or a new batch come before it.
    #[inline(never)]
    pub(crate) fn follow(&mut self) -> Token {
        let mut link = self.feed.link.take().expect("only a follower follows");
        if self.feed.position == self.feed.tokens.len() {
            self.take_batch(&mut link);
        }
        let Feed { tokens, position, .. } = &self.feed;
        while let Some((_, report)) = link.reports.pop_if(|it| it.0 == *position) {
            self.diagnostics.replay(report);
        }
        self.feed.stop = link.reports.last().map_or(tokens.len(), |it| it.0);
        self.feed.link = Some(link);
        self.feed.next().expect("no batch is empty")
    }

    fn take_batch(&mut self, link: &mut Link) {
        if let Some(reply) = link.reply.take() {
            let _ =
                link.replies.send(Reply { embedded: self.embedding.remaining.clone(), ..reply });
        }
        let mut batch = link.batches.recv().unwrap_or_else(|_| {
            let span = self.feed.tokens.last().map_or(Span::NONE, |last| last.span);
            Batch { tokens: vec![Token::new(TokenKind::Eof, 0, span)], ..Batch::default() }
        });
        link.reply = batch.needs_reply().then(Reply::default);
        link.is_embedding = batch.embedding.is_some();
        if let Some(embedding) = batch.embedding {
            (self.embedding.bytes, self.embedding.remaining) = embedding;
        }
        batch.news.into_iter().for_each(|news| self.hear(news));
        self.spellings.append(&batch.spellings);
        let mut texts = &batch.names.0[..];
        for length in batch.names.1 {
            link.names.push(self.names.intern(&texts[..length]));
            texts = &texts[length..];
        }
        for token in &mut batch.tokens {
            // Every other token has some value too, so that this needs no branch.
            let name = link.names.get(token.value as usize).map_or(0, |it| it.index() as u32);
            let is_name = token.kind == TokenKind::Identifier;
            token.value = std::hint::select_unpredictable(is_name, name, token.value);
        }
        batch.reports.reverse();
        (link.reports, self.feed.tokens, self.feed.position) = (batch.reports, batch.tokens, 0);
    }

    fn hear(&mut self, news: News) {
        match news {
            News::File { name, text, included_at, is_system } => {
                self.sources.add(name, text, included_at, is_system);
            }
            News::Line { offset, line, name, is_system } => {
                self.sources.mark_line(offset, line, name.as_deref(), is_system)
            }
            News::Ident(text, span) => self.history.idents.push((text, span)),
            News::FallthroughMacro(span) => _ = self.macros.fallthrough_uses.insert(span),
        }
    }
}
