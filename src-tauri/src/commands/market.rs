//! Claims that wait for a person, prices, regimes, conviction levels and the time zone.

use backsight_api::{ConvictionLevel, Filter, Market, Queue, RegimeRequest, ResolveRequest, zone_names};

commands! {
    fn queue(session, _window, filter: Filter) -> Queue {
        session.read(|store, progress| store.queue(&filter, progress))
    }

    fn resolve(session, _window, request: ResolveRequest) -> String {
        session.write(|store, progress| store.resolve(&request, progress))
    }

    fn market(session, _window) -> Market {
        session.read(|store, progress| store.market(progress))
    }

    fn add_regime(session, _window, request: RegimeRequest) -> Vec<String> {
        session.write(|store, progress| store.add_regime(&request, progress))
    }

    fn set_levels(session, _window, levels: Vec<ConvictionLevel>, correct: Option<String>, tell_clients: bool) -> String {
        session.write(|store, progress| store.set_levels(&levels, correct.as_deref(), tell_clients, progress))
    }

    fn zones(_session, _window) -> Vec<String> {
        Ok(zone_names())
    }

    fn set_zone(session, _window, zone: String) -> () {
        session.write(|store, progress| store.set_zone(&zone, progress)).map(drop)
    }
}
