"""Cases for stores of other shapes. They show where time goes that the main cases would hide."""

from measure import Sample, in_turns
from postgres import scratch_server
from report import Line, against, under
from store import Store, expect
from workspace import Table, Workspace, generated

# As generate.py names them.
CLIENTS = 200
CLIENT = "C007"


def rates(space: Workspace, table: Table, view: str, holding: str) -> list[Line]:
    with Store(space, table) as store:
        imported, first = in_turns(1, store.import_afresh, lambda: store.rates(view), warm_up=False)
        ours, peer = in_turns(space.few_runs, lambda: store.rates(view), space.peer_step(view, table))
    return [
        Line(f"`import` of {holding}", imported),
        Line(f"The first `show {view}`", first),
        against(f"`show {view}`", ours, "the peer", peer),
        Line("Peer: polars, for the overall rates alone", peer),
    ]


def verdicts(space: Workspace) -> list[Line]:
    table = Table("verdicts", space.rows)
    with Store(space, table) as store:
        imported, first = in_turns(1, store.import_afresh, lambda: store.rates("runs"), warm_up=False)
        # One check in 25 fails, so the gate holds.
        shown, gate, peer = in_turns(
            space.few_runs, lambda: store.rates("runs"), lambda: store.run("gate", "agent", status=1)[0], space.peer_step("runs", table)
        )
    return [
        Line(f"`import` of {space.rows:,} verdicts, 5 a run", imported),
        Line("The first `show runs`", first),
        against("`show runs`", shown, "the peer", peer, at_most=3),
        against("`gate`", gate, "the peer", peer, at_most=3),
        under("`show runs`, for its memory", shown, 500_000_000),
        under("`gate`, for its memory", gate, 500_000_000),
        Line("Peer: polars, for the overall rates alone", peer),
    ]


def skills(space: Workspace) -> list[Line]:
    table = Table("skills", space.rows // 10)
    return rates(space, table, "routing", f"{table.rows:,} runs over up to 500 skills")


def reading_and_appending(store: Store) -> list[Line]:
    [first] = in_turns(1, store.calibration, warm_up=False)
    again, one, after = in_turns(store.space.few_runs, store.calibration, store.append, store.calibration)
    return [
        Line("The first `show calibration`", first),
        Line("`show calibration --chart`", again),
        Line("`append` of one forecast", one),
        Line("The first `show calibration` after it", after),
    ]


def batches(space: Workspace) -> list[Line]:
    table = Table("forecasts", space.rows // 10)
    record = generated(f"batches-{table.rows}.jsonl", "batches.py", table.file("csv"))

    def verify() -> Sample:
        sample, said = store.run("verify")
        expect("whether the store is consistent", said["consistent"], True)
        return sample

    with Store(space, table) as store, Store(space, table) as whole:
        imported, verified = in_turns(1, lambda: store.run("import", record)[0], verify, warm_up=False)
        whole.import_afresh()
        shown, shown_whole = in_turns(space.few_runs, store.calibration, whole.calibration)
        one, one_whole = in_turns(space.few_runs, store.append, whole.append)
    return [
        Line(f"`import` of a record of {table.rows:,} batches", imported),
        Line("`verify`", verified),
        against("`show calibration --chart`", shown, "one batch", shown_whole, at_most=5),
        against("`append` of one forecast", one, "one batch", one_whole, at_most=5),
    ]


def clients(space: Workspace) -> list[Line]:
    def one_client() -> Sample:
        return store.calibration(f"client={CLIENT}")

    def listing() -> Sample:
        sample, shown = store.run("show", "clients")
        counts = [client["forecasts"] for client in shown["clients"]]
        expect("clients and their forecasts", (len(counts), sum(counts)), (CLIENTS, space.rows))
        return sample

    def issue() -> Sample:
        with Store(space, store.table) as issued:
            sample, _ = store.run("slice", CLIENT, "--out", issued.address)
            issued.calibration(f"client={CLIENT}")
        return sample

    with Store(space, Table("clients", space.rows)) as store:
        imported, first, first_of_all = in_turns(1, store.import_afresh, one_client, store.calibration, warm_up=False)
        one, every, listed = in_turns(space.few_runs, one_client, store.calibration, listing)
        # Apart from the reads, since it adds a note to the store.
        [sliced] = in_turns(space.few_runs, issue, warm_up=False)
    return [
        Line(f"`import` of {space.rows:,} forecasts of {CLIENTS} clients", imported),
        Line("The first `show calibration` of one client", first),
        Line("The first `show calibration` of all", first_of_all),
        Line("`show calibration --chart` of one client", one),
        Line("`show calibration --chart` of all", every),
        Line("`show clients`", listed),
        Line("`slice` of one client", sliced),
    ]


def postgres(space: Workspace) -> list[Line]:
    with scratch_server(space.environment) as server, Store(space, space.forecasts) as store:
        store.address = server.address
        store.environment["PGPASSWORD"] = server.password
        store.run("team", "setup")
        [imported] = in_turns(1, store.import_afresh, warm_up=False)
        return [Line(f"`import` into {server.version}, on this machine", imported), *reading_and_appending(store)]
