//! Running work beside the server: a few at a time, with progress, and only while someone waits for it.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use axum::http::{HeaderMap, StatusCode};
use lbd::Progress;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::failure::{Failure, Reply};

/// The header by which a client names its request, to ask how far it is.
const NAME: &str = "lbd-job";
/// How many requests a lane holds, running or waiting.
const QUEUE: usize = 64;

/// Each has its own places, so that long work never holds up a search.
#[derive(Clone, Copy)]
pub(crate) enum Lane {
    Quick,
    Slow,
    Change,
}

const PLACES: [usize; 3] = [4, 3, 1];

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Status {
    is_waiting: bool,
    stage: Option<String>,
    done: u64,
    total: u64,
}

#[derive(Default)]
struct Job {
    status: Mutex<Status>,
    is_cancelled: AtomicBool,
}

impl Progress for Job {
    fn begin(&self, stage: &str, total: u64) {
        *locked(&self.status) = Status { stage: Some(stage.to_owned()), total, ..Status::default() };
    }

    fn advance(&self, steps: u64) {
        locked(&self.status).done += steps;
    }

    fn end(&self) {
        *locked(&self.status) = Status::default();
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

struct Places {
    queue: Arc<Semaphore>,
    free: Arc<Semaphore>,
    /// One for each place: in a shared pool, a short question would wait until a long one left a thread idle.
    pools: Mutex<Vec<ThreadPool>>,
}

pub(crate) struct Jobs {
    lanes: Vec<Arc<Places>>,
    named: Mutex<HashMap<String, Weak<Job>>>,
}

/// The server drops a request whose client has gone, and with it this, which cancels the work.
struct Wanted(Arc<Job>);

impl Drop for Wanted {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

/// A place, which is given back when the work has really stopped.
struct Place {
    places: Arc<Places>,
    pool: Option<ThreadPool>,
    _permits: [OwnedSemaphorePermit; 2],
}

impl Drop for Place {
    fn drop(&mut self) {
        locked(&self.places.pools).extend(self.pool.take());
    }
}

/// A request whose turn has come.
pub(crate) struct Turn(Wanted, Place);

impl Jobs {
    pub fn new() -> io::Result<Self> {
        let pool = |_| ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        let lane = |places| {
            let pools =
                Mutex::new((0..places).map(pool).collect::<Result<_, _>>().map_err(io::Error::other)?);
            let [queue, free] = [QUEUE, places].map(|permits| Arc::new(Semaphore::new(permits)));
            Ok(Arc::new(Places { queue, free, pools }))
        };
        Ok(Self { lanes: PLACES.into_iter().map(lane).collect::<io::Result<_>>()?, named: Mutex::default() })
    }

    pub fn status(&self, name: &str) -> Option<Status> {
        let job = locked(&self.named).get(name)?.upgrade()?;
        Some(locked(&job.status).clone())
    }

    pub async fn turn(&self, lane: Lane, headers: &HeaderMap) -> Result<Turn, Failure> {
        let (places, wanted) = (Arc::clone(&self.lanes[lane as usize]), Wanted(Arc::default()));
        let queued = Arc::clone(&places.queue).try_acquire_owned().map_err(|_| {
            Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many requests are waiting; try again in a moment",
            )
        })?;
        if let Some(name) = headers.get(NAME).and_then(|name| name.to_str().ok()) {
            let mut named = locked(&self.named);
            named.retain(|_, job| job.strong_count() > 0);
            named.insert(name.to_owned(), Arc::downgrade(&wanted.0));
        }
        locked(&wanted.0.status).is_waiting = true;
        let free = Arc::clone(&places.free).acquire_owned().await?;
        wanted.0.end();
        let pool = locked(&places.pools).pop();
        Ok(Turn(wanted, Place { places, pool, _permits: [queued, free] }))
    }
}

impl Turn {
    pub async fn run(self, work: impl FnOnce(Arc<dyn Progress>) -> Reply + Send + 'static) -> Reply {
        let Self(wanted, place) = self;
        let job = Arc::clone(&wanted.0);
        let run = move || {
            let place = place;
            place.pool.as_ref().expect("there is a pool for each permit").install(|| work(job))
        };
        let crashed =
            |error| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, format!("a fault in lbd: {error}"));
        tokio::task::spawn_blocking(run).await.map_err(crashed)?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use axum::response::IntoResponse;

    use super::*;

    #[tokio::test]
    async fn long_work_shows_its_stage_leaves_the_quick_lane_free_and_stops_when_nobody_waits() {
        let (jobs, (started, has_started)) = (Jobs::new().unwrap(), mpsc::channel());
        let headers = HeaderMap::from_iter([(NAME.parse().unwrap(), "long".parse().unwrap())]);
        let long = tokio::spawn(jobs.turn(Lane::Change, &headers).await.unwrap().run(move |progress| {
            progress.begin("Counting", 9);
            started.send(()).unwrap();
            while !progress.is_cancelled() {
                std::thread::yield_now();
            }
            Ok(().into_response())
        }));
        tokio::task::spawn_blocking(move || has_started.recv()).await.unwrap().unwrap();
        assert_eq!(jobs.status("long").unwrap().stage.unwrap(), "Counting");
        let quick = jobs.turn(Lane::Quick, &HeaderMap::new()).await.unwrap();
        assert!(quick.run(|_| Ok(().into_response())).await.is_ok());

        long.abort();
        // The lane has one place, so this turn comes only once that work has stopped.
        let next = jobs.turn(Lane::Change, &HeaderMap::new()).await.unwrap();
        assert!(next.run(|_| panic!("a bug")).await.is_err());
        assert!(jobs.turn(Lane::Change, &HeaderMap::new()).await.unwrap().1.pool.is_some());
        assert!(jobs.status("long").is_none());
    }

    #[tokio::test]
    async fn a_full_queue_refuses_at_once() {
        let jobs = Jobs::new().unwrap();
        let _waiting = jobs.lanes[Lane::Slow as usize].queue.acquire_many(QUEUE as u32).await.unwrap();
        let refusal = jobs.turn(Lane::Slow, &HeaderMap::new()).await.err().unwrap();
        assert_eq!(refusal.into_response().status(), StatusCode::SERVICE_UNAVAILABLE);
    }
}
