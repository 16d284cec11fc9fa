//! Reads ahead of the parser, which runs on another thread.
//!
//! The parser gets a *follower*: a preprocessor that reads no file, but is sent batches of tokens.
//! Each batch brings the names and spellings that are new, and the news from between its tokens,
//! such as messages and opened files. So the parser sees just what it would on one thread.
//!
//! In two places the parser has a say in what comes next: a pragma of its own may change macros, and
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

/// What the parser may ask about, besides tokens.
pub(crate) enum News {
    Report(Report),
    File { name: String, text: Text, included_at: Span, is_system: bool },
    Line { offset: u32, line: u32, name: Option<String>, is_system: bool },
    Ident(String, Span),
    FallthroughMacro(Span),
}

#[derive(Default)]
struct Batch {
    tokens: Vec<Token>,
    /// Each with the position of the token that it comes before.
    news: Vec<(usize, News)>,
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
    /// The batch's remaining news, last first.
    news: Vec<(usize, News)>,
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

    /// Keeps for the leader the change of features that the batch's last pragma makes.
    pub fn pass_on(&mut self, change: (Features, Features, Span)) {
        if let Some(reply) = self.link.as_mut().and_then(|link| link.reply.as_mut()) {
            reply.features = Some(change);
        }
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
        let (reply, news, names) = Default::default();
        let link = Link { batches, replies, reply, news, names, is_embedding: false };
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
            let position = batch.tokens.len();
            if let Some(news) = self.news.as_mut().filter(|it| !it.is_empty()) {
                batch.news.extend(news.drain(..).map(|it| (position, it)));
            }
            if let Some(reports) = self.diagnostics.take_reports() {
                batch.news.extend(reports.map(|it| (position, News::Report(it))));
            }
            batch.tokens.push(token);
            if self.embedded_ahead().is_some() {
                let rest = (self.embedding.bytes.clone(), self.embedding.remaining.clone());
                return Batch { embedding: Some(rest), ..batch };
            }
            let is_full = batch.tokens.len() == BATCH_TOKENS;
            if is_full || matches!(token.kind, TokenKind::PragmaEnd | TokenKind::Eof) {
                return batch;
            }
        }
    }

    /// A follower's next token, if news or a new batch comes before it.
    #[inline(never)]
    pub(crate) fn follow(&mut self) -> Token {
        let mut link = self.feed.link.take().expect("only a follower follows");
        if self.feed.position == self.feed.tokens.len() {
            self.take_batch(&mut link);
        }
        while let Some((_, news)) = link.news.pop_if(|it| it.0 == self.feed.position) {
            self.hear(news);
        }
        self.feed.stop = link.news.last().map_or(self.feed.tokens.len(), |it| it.0);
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
        self.spellings.append(&batch.spellings);
        let mut texts = &batch.names.0[..];
        for length in batch.names.1 {
            link.names.push(self.names.intern(&texts[..length]));
            texts = &texts[length..];
        }
        for token in &mut batch.tokens {
            // Looking up tokens of any kind saves a branch that could not be predicted.
            let name = link.names.get(token.value as usize).map_or(0, |it| it.index() as u32);
            let is_name = token.kind == TokenKind::Identifier;
            token.value = std::hint::select_unpredictable(is_name, name, token.value);
        }
        batch.news.reverse();
        (link.news, self.feed.tokens, self.feed.position) = (batch.news, batch.tokens, 0);
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Report(report) => self.diagnostics.replay(report),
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
