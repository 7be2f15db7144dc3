-- Format version 4 adds kinds of record and fields that version 3 cannot read, and puts the tables out of clients' reach.
--
-- Row security is not enough to confine a client. PostgreSQL may test a query's own comparisons on a row before the
-- policy, and EXPLAIN, an error or the time taken then tells what a hidden row holds. So the tables move to a schema
-- that only the house can use. Views take their names, over functions that the planner cannot look into.

DO $$ BEGIN
    -- Whoever runs this owns what it makes.
    IF backsight.me() <> (SELECT nspowner FROM pg_namespace WHERE nspname = 'backsight') THEN
        RAISE insufficient_privilege USING MESSAGE = 'this login does not own the store';
    END IF;
END $$;

-- First, so that it waits for any writer.
UPDATE backsight.store SET format_version = 4;

CREATE SCHEMA backsight_house;
ALTER TABLE backsight.member SET SCHEMA backsight_house;
ALTER TABLE backsight.segment SET SCHEMA backsight_house;
ALTER TABLE backsight.withheld SET SCHEMA backsight_house;

CREATE INDEX ON backsight_house.segment (time_us);

-- These run as the owner, who may be exempt from row security, so each makes its own choice of rows.
CREATE FUNCTION backsight.readable_members() RETURNS SETOF backsight_house.member
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM backsight_house.member
    WHERE login = (SELECT backsight.me()) OR pg_has_role(session_user, current_user, 'USAGE')
$$;

CREATE FUNCTION backsight.readable_withheld() RETURNS SETOF backsight_house.withheld
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT w.* FROM backsight_house.withheld w, backsight_house.member m
    WHERE m.login = (SELECT backsight.me()) AND (m.role <> 'client_reader' OR w.audience = ANY (m.audiences))
$$;

-- All of them, or those of one audience, or one.
CREATE FUNCTION backsight.readable_segments(of_audience text DEFAULT NULL, at_sequence bigint DEFAULT NULL)
RETURNS SETOF backsight_house.segment LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    reader backsight_house.member;
    chain text;
BEGIN
    SELECT * INTO reader FROM backsight_house.member WHERE login = backsight.me();
    IF reader.role <> 'client_reader' THEN
        RETURN QUERY SELECT * FROM backsight_house.segment s
        WHERE (of_audience IS NULL OR s.audience = of_audience) AND (at_sequence IS NULL OR s.sequence = at_sequence);
    ELSIF reader.role = 'client_reader' THEN
        -- A name that a client gives is compared with its own audiences alone, and never reaches the table.
        FOR chain IN SELECT unnest(reader.audiences) UNION SELECT 'shared' LOOP
            CONTINUE WHEN chain <> of_audience;
            RETURN QUERY SELECT * FROM backsight_house.segment s
            WHERE s.audience = chain AND (at_sequence IS NULL OR s.sequence = at_sequence)
                AND NOT EXISTS (SELECT FROM backsight_house.withheld w WHERE w.audience = chain AND w.sequence = s.sequence);
        END LOOP;
    END IF;
END $$;

CREATE VIEW backsight.member AS SELECT * FROM backsight.readable_members();
CREATE VIEW backsight.segment AS SELECT * FROM backsight.readable_segments();
CREATE VIEW backsight.withheld AS SELECT * FROM backsight.readable_withheld();

CREATE OR REPLACE FUNCTION backsight.follows() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    last backsight_house.segment;
BEGIN
    SELECT sequence, link INTO last.sequence, last.link
    FROM backsight_house.segment WHERE audience = NEW.audience ORDER BY sequence DESC LIMIT 1;
    IF NEW.sequence <> coalesce(last.sequence, 0) + 1
        OR NEW.previous <> coalesce(last.link, decode(repeat('00', 32), 'hex'))
        OR NEW.link <> backsight.link_of(NEW)
        OR ((SELECT begun FROM backsight.store) AND (
            NEW.author <> session_user
            OR NEW.time_us NOT BETWEEN extract(epoch FROM statement_timestamp()) * 1e6
                AND greatest(extract(epoch FROM clock_timestamp()) * 1e6, (SELECT max(time_us) FROM backsight_house.segment))
        ))
    THEN
        RAISE EXCEPTION 'the record only grows, through backsight.append';
    END IF;
    RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION backsight.lock_chains() RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM backsight_house.member WHERE login = backsight.me() AND role = 'writer') THEN
        RAISE insufficient_privilege USING MESSAGE = 'only a writer can append';
    END IF;
    PERFORM FROM backsight.store FOR UPDATE;
END $$;

CREATE OR REPLACE FUNCTION backsight.append(
    to_audience text, of_kind text, in_batch text, with_hash bytea, with_body bytea,
    OUT place bigint, OUT stamped_us bigint
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    s backsight_house.segment;
BEGIN
    PERFORM backsight.lock_chains();
    UPDATE backsight.store SET begun = true WHERE NOT begun;
    SELECT sequence, link INTO s.sequence, s.previous
    FROM backsight_house.segment WHERE audience = to_audience ORDER BY sequence DESC LIMIT 1;
    s.audience := to_audience;
    s.sequence := coalesce(s.sequence, 0) + 1;
    s.header_version := 1;
    s.origin := (SELECT id FROM backsight.store);
    s.previous := coalesce(s.previous, decode(repeat('00', 32), 'hex'));
    s.kind := of_kind;
    s.batch := in_batch;
    s.body_hash := with_hash;
    s.author := session_user;
    s.time_us := extract(epoch FROM clock_timestamp()) * 1e6;
    -- A client cannot see the house chain, which would show that the clock has gone back.
    IF to_audience <> 'house' THEN
        s.time_us := greatest(s.time_us, (SELECT max(time_us) FROM backsight_house.segment));
    END IF;
    s.link := backsight.link_of(s);
    s.body := with_body;
    INSERT INTO backsight_house.segment SELECT s.*;
    place := s.sequence;
    stamped_us := s.time_us;
END $$;

CREATE OR REPLACE FUNCTION backsight.withhold(of_audience text, at_sequence bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM backsight.lock_chains();
    INSERT INTO backsight_house.withheld
    SELECT audience, sequence, header_version, origin, previous, kind, batch, body_hash, author, time_us, link, ''
    FROM backsight_house.segment WHERE (audience, sequence) = (of_audience, at_sequence) AND audience LIKE 'client:%'
    ON CONFLICT DO NOTHING;
END $$;

-- Work that only one session may do at a time. It is taken while that session holds that advisory lock.
CREATE TABLE backsight_house.reservation (
    work     text    PRIMARY KEY,
    pid      integer NOT NULL,
    lock_key bigint  NOT NULL
);

-- False where another session has it. Any login can see and take advisory locks, so the key is random: it tells
-- nothing of the work, and cannot be taken beforehand.
CREATE FUNCTION backsight.reserve(the_work text) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    new_key bigint;
BEGIN
    PERFORM backsight.lock_chains();
    DELETE FROM backsight_house.reservation r WHERE NOT EXISTS (
        SELECT FROM pg_locks l WHERE l.locktype = 'advisory' AND l.pid = r.pid AND l.objid::bigint = r.lock_key
    );
    IF EXISTS (SELECT FROM backsight_house.reservation WHERE work = the_work) THEN
        RETURN false;
    END IF;
    LOOP
        new_key := floor(random() * 2 ^ 31);
        EXIT WHEN pg_try_advisory_lock(new_key);
    END LOOP;
    INSERT INTO backsight_house.reservation VALUES (the_work, pg_backend_pid(), new_key);
    RETURN true;
END $$;

-- Gives a login the privileges of one role, or of none, and takes away any others.
CREATE FUNCTION backsight.set_privileges(who text, new_role text) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    appending constant text := 'FUNCTION backsight.lock_chains, backsight.append, backsight.withhold, backsight.reserve';
    views constant text := 'TABLE backsight.store, backsight.member, backsight.segment, backsight.withheld';
    tables constant text := 'TABLE backsight_house.member, backsight_house.segment, backsight_house.withheld';
BEGIN
    IF who = (SELECT pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname = 'backsight') THEN
        RETURN;
    END IF;
    EXECUTE format('REVOKE ALL ON %s FROM %I', appending, who);
    EXECUTE format('REVOKE ALL ON %1$s FROM %3$I; REVOKE ALL ON %2$s FROM %3$I', views, tables, who);
    EXECUTE format('REVOKE ALL ON SCHEMA backsight, backsight_house FROM %I', who);
    IF new_role IS NOT NULL THEN
        EXECUTE format('GRANT USAGE ON SCHEMA backsight TO %2$I; GRANT SELECT ON %1$s TO %2$I', views, who);
    END IF;
    IF new_role IN ('writer', 'house_reader') THEN
        EXECUTE format('GRANT USAGE ON SCHEMA backsight_house TO %2$I; GRANT SELECT ON %1$s TO %2$I', tables, who);
    END IF;
    IF new_role = 'writer' THEN
        EXECUTE format('GRANT EXECUTE ON %s TO %I', appending, who);
    END IF;
END $$;

-- Fails if a client reader could get at the tables through a role that it belongs to.
CREATE FUNCTION backsight.check_client_readers() RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    reader name;
    other name;
BEGIN
    SELECT own.rolname, above.rolname INTO reader, other
    FROM backsight_house.member JOIN pg_roles own ON own.oid = login, pg_roles above
    WHERE role = 'client_reader' AND pg_has_role(own.oid, above.oid, 'MEMBER')
        AND has_any_column_privilege(above.oid, 'backsight_house.segment', 'SELECT')
    ORDER BY above.oid = own.oid;
    IF FOUND THEN
        RAISE EXCEPTION 'the client reader "%" has the rights of "%", which the store cannot confine', reader, other
        USING HINT = 'Give the reader a plain login of its own, or REVOKE that role from it in PostgreSQL.';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION backsight.admit(who text, new_role text, new_audiences text[]) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target pg_roles;
    owner oid := (SELECT nspowner FROM pg_namespace WHERE nspname = 'backsight');
BEGIN
    SELECT * INTO target FROM pg_roles WHERE rolname = who AND rolcanlogin;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'there is no login "%"', who USING HINT = 'Create it in PostgreSQL first, with CREATE ROLE … LOGIN.';
    ELSIF target.oid = owner AND new_role IS DISTINCT FROM 'writer' THEN
        RAISE EXCEPTION '"%" owns the store, and is always a writer', who;
    ELSIF new_role <> 'writer' AND (
        pg_has_role(target.oid, owner, 'MEMBER') OR EXISTS (
            SELECT FROM pg_roles WHERE pg_has_role(target.oid, oid, 'MEMBER') AND (
                rolsuper OR rolbypassrls OR rolcreaterole OR rolreplication
                OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_write_all_data')
            )
        )
    ) THEN
        RAISE EXCEPTION '"%" has rights in PostgreSQL that row security cannot confine', who USING HINT = 'Give the reader a plain login of its own.';
    END IF;
    DELETE FROM backsight_house.member WHERE login = target.oid;
    PERFORM backsight.set_privileges(who, new_role);
    -- Nothing stands in the way of a revocation.
    IF new_role IS NOT NULL THEN
        INSERT INTO backsight_house.member VALUES (target.oid, new_role, new_audiences);
        PERFORM backsight.check_client_readers();
    END IF;
END $$;

REVOKE ALL ON FUNCTION backsight.reserve, backsight.set_privileges, backsight.check_client_readers FROM PUBLIC;

SELECT backsight.set_privileges(rolname, role) FROM backsight_house.member JOIN pg_roles ON oid = login;
SELECT backsight.check_client_readers();
