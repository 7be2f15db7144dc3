//! Verifying, backups, clients, slices and team stores.

use backsight_api::{
    ClientLine, ClientPage, Filter, Member, Retracted, SlicePlan, SliceRequest, TeamRole, Verification,
    WithholdRequest, WithholdingPlan,
};

use crate::dialogs;

commands! {
    fn verify(session, _window) -> Verification {
        session.read(|store, progress| store.verify(progress))
    }

    fn verify_against(session, _window, checkpoint: String) -> Verification {
        session.read(|store, progress| store.verify_against(Some(&checkpoint), progress))
    }

    fn verify_extends(session, window) -> Option<Verification> {
        let Some(earlier) = dialogs::store_to_read(&window, "Choose the earlier slice") else { return Ok(None) };
        session.read(|store, progress| store.verify_extends(&earlier, progress)).map(Some)
    }

    fn checkpoint(session, _window) -> String {
        session.read(|store, progress| store.checkpoint(progress))
    }

    fn back_up(session, window) -> Option<String> {
        let Some(path) = dialogs::store_to_write(&window, "Back up to", "backup") else { return Ok(None) };
        session.read(|store, progress| store.backup(&path, progress)).map(Some)
    }

    fn restore(session, window) -> Option<String> {
        let Some(from) = dialogs::store_to_read(&window, "Choose a backup") else { return Ok(None) };
        dialogs::store_to_write(&window, "Restore as", "restored").map(|to| session.restore(&from, &to)).transpose()
    }

    fn plan_withholding(session, _window, batch: String) -> WithholdingPlan {
        session.read(|store, progress| store.plan_withholding(&batch, progress))
    }

    fn retract_misfiled(session, _window, request: WithholdRequest) -> Retracted {
        session.write(|store, progress| store.retract_misfiled(&request, progress))
    }

    fn clients(session, _window) -> Vec<ClientLine> {
        session.read(|store, progress| store.clients(progress))
    }

    fn client_page(session, _window, filter: Filter, search: String, offset: u32, limit: u32) -> ClientPage {
        session.read(|store, progress| store.client_page(&filter, &search, offset, limit, progress))
    }

    fn save_client_record(session, window, filter: Filter) -> Option<String> {
        let Some(path) = dialogs::page_file(&window, "Save the client's record", "record") else { return Ok(None) };
        session.read(|store, progress| store.save_client_record(&filter, &path, progress)).map(Some)
    }

    fn view_as(session, _window, client: Option<String>) -> () {
        session.view_as(client.as_deref())
    }

    fn plan_slice(session, _window, request: SliceRequest) -> SlicePlan {
        session.read(|store, progress| store.plan_slice(&request, progress))
    }

    fn issue_slice(session, window, request: SliceRequest) -> Option<String> {
        let Some(path) = dialogs::store_to_write(&window, "Save the slice", "slice") else { return Ok(None) };
        session.write(|store, progress| store.issue_slice(&request, &path, progress)).map(Some)
    }

    fn accept_issuer(session, _window, fingerprint: String, new_key: bool) -> String {
        session.write(|store, progress| store.accept_issuer(&fingerprint, new_key, progress))
    }

    fn upgrade_team(session, _window) -> String {
        session.write(|store, _| store.set_up_team())
    }

    fn connect(session, _window, address: String, password: Option<String>, set_up: bool) -> () {
        session.connect(&address, password.as_deref(), set_up)
    }

    fn copy_to_team(session, _window, address: String, password: Option<String>) -> String {
        session.copy_to_team(&address, password.as_deref())
    }

    fn members(session, _window) -> Vec<Member> {
        session.read(|store, _| store.members())
    }

    fn grant(session, _window, login: String, role: TeamRole, clients: Vec<String>) -> String {
        session.write(|store, _| store.grant(&login, role, &clients))
    }

    fn revoke(session, _window, login: String) -> String {
        session.write(|store, _| store.revoke(&login))
    }
}
