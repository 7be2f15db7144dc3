-- A team store at format version 3. Never edit a migration that has landed: add another.
--
-- Access follows session_user, the login itself, which neither SET ROLE nor any setting changes.

CREATE SCHEMA backsight;

CREATE TABLE backsight.store (
    singleton      boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    id             text    NOT NULL,
    format_version bigint  NOT NULL,
    -- Until the first append or copy, the owner may copy another store's chains in.
    begun          boolean NOT NULL DEFAULT false
);

INSERT INTO backsight.store (id, format_version) VALUES (replace(gen_random_uuid()::text, '-', ''), 3);

-- By the role's own id, so that a new login with an old name inherits nothing.
CREATE TABLE backsight.member (
    login     regrole PRIMARY KEY,
    role      text    NOT NULL CHECK (role IN ('writer', 'house_reader', 'client_reader')),
    audiences text[]  NOT NULL DEFAULT '{}'
);

CREATE TABLE backsight.segment (
    audience       text   NOT NULL,
    sequence       bigint NOT NULL CHECK (sequence > 0),
    header_version bigint NOT NULL,
    origin         text   NOT NULL,
    previous       bytea  NOT NULL CHECK (length(previous) = 32),
    kind           text   NOT NULL,
    batch          text   NOT NULL,
    body_hash      bytea  NOT NULL CHECK (length(body_hash) = 32),
    author         text   NOT NULL,
    time_us        bigint NOT NULL,
    link           bytea  NOT NULL CHECK (length(link) = 32),
    body           bytea  NOT NULL,
    PRIMARY KEY (audience, sequence)
);

-- Bodies are compressed already.
ALTER TABLE backsight.segment ALTER body SET STORAGE EXTERNAL;

-- The headers of segments that a client's readers get without their bodies.
CREATE TABLE backsight.withheld (LIKE backsight.segment INCLUDING ALL);

CREATE FUNCTION backsight.me() RETURNS oid LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user);

ALTER TABLE backsight.member ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON backsight.member FOR SELECT USING (login = (SELECT backsight.me()));

ALTER TABLE backsight.withheld ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reads ON backsight.withheld FOR SELECT USING (EXISTS (
    SELECT FROM backsight.member
    WHERE login = (SELECT backsight.me()) AND (role <> 'client_reader' OR audience = ANY (audiences))
));
CREATE POLICY appends ON backsight.withheld FOR INSERT TO CURRENT_USER WITH CHECK (true);

ALTER TABLE backsight.segment ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reads ON backsight.segment FOR SELECT USING (EXISTS (
    SELECT FROM backsight.member
    WHERE login = (SELECT backsight.me()) AND (
        role <> 'client_reader'
        OR audience = 'shared'
        OR (audience = ANY (audiences) AND NOT EXISTS (
            SELECT FROM backsight.withheld
            WHERE (withheld.audience, withheld.sequence) = (segment.audience, segment.sequence)
        ))
    )
));
CREATE POLICY appends ON backsight.segment FOR INSERT TO CURRENT_USER WITH CHECK (true);

-- SHA-256 over the header's fields, each after its length.
CREATE FUNCTION backsight.link_of(s backsight.segment) RETURNS bytea LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp
RETURN (
    SELECT sha256(string_agg(int8send(length(field)::bigint) || field, ''::bytea ORDER BY place))
    FROM unnest(ARRAY[
        'backsight-segment'::bytea, int8send(s.header_version), convert_to(s.origin, 'UTF8'),
        convert_to(s.audience, 'UTF8'), int8send(s.sequence), s.previous, convert_to(s.kind, 'UTF8'),
        convert_to(s.batch, 'UTF8'), s.body_hash, convert_to(s.author, 'UTF8'), int8send(s.time_us)
    ]) WITH ORDINALITY AS fields (field, place)
);

CREATE FUNCTION backsight.refuse() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE EXCEPTION 'the record only grows';
END $$;

-- For each statement, so that it holds for the owner too, and for TRUNCATE, which ignores row security.
CREATE TRIGGER only_grows BEFORE UPDATE OR DELETE OR TRUNCATE ON backsight.segment
FOR EACH STATEMENT EXECUTE FUNCTION backsight.refuse();
CREATE TRIGGER only_grows BEFORE UPDATE OR DELETE OR TRUNCATE ON backsight.withheld
FOR EACH STATEMENT EXECUTE FUNCTION backsight.refuse();

-- Only the owner can insert, and once the store has begun even the owner can insert only what append would.
CREATE FUNCTION backsight.follows() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    last backsight.segment;
BEGIN
    SELECT sequence, link INTO last.sequence, last.link
    FROM backsight.segment WHERE audience = NEW.audience ORDER BY sequence DESC LIMIT 1;
    IF NEW.sequence <> coalesce(last.sequence, 0) + 1
        OR NEW.previous <> coalesce(last.link, decode(repeat('00', 32), 'hex'))
        OR NEW.link <> backsight.link_of(NEW)
        OR ((SELECT begun FROM backsight.store) AND (
            NEW.author <> session_user
            OR NEW.time_us NOT BETWEEN extract(epoch FROM statement_timestamp()) * 1e6
                AND extract(epoch FROM clock_timestamp()) * 1e6
        ))
    THEN
        RAISE EXCEPTION 'the record only grows, through backsight.append';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER follows BEFORE INSERT ON backsight.segment FOR EACH ROW EXECUTE FUNCTION backsight.follows();

-- Held until the transaction ends. It is a row's lock, since any login could take an advisory one.
CREATE FUNCTION backsight.lock_chains() RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM backsight.member WHERE login = backsight.me() AND role = 'writer') THEN
        RAISE insufficient_privilege USING MESSAGE = 'only a writer can append';
    END IF;
    PERFORM FROM backsight.store FOR UPDATE;
END $$;

CREATE FUNCTION backsight.append(
    to_audience text, of_kind text, in_batch text, with_hash bytea, with_body bytea,
    OUT place bigint, OUT stamped_us bigint
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    s backsight.segment;
BEGIN
    PERFORM backsight.lock_chains();
    UPDATE backsight.store SET begun = true WHERE NOT begun;
    SELECT sequence, link INTO s.sequence, s.previous
    FROM backsight.segment WHERE audience = to_audience ORDER BY sequence DESC LIMIT 1;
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
    s.link := backsight.link_of(s);
    s.body := with_body;
    INSERT INTO backsight.segment SELECT s.*;
    place := s.sequence;
    stamped_us := s.time_us;
END $$;

CREATE FUNCTION backsight.withhold(of_audience text, at_sequence bigint) RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM backsight.lock_chains();
    INSERT INTO backsight.withheld
    SELECT audience, sequence, header_version, origin, previous, kind, batch, body_hash, author, time_us, link, ''
    FROM backsight.segment WHERE (audience, sequence) = (of_audience, at_sequence) AND audience LIKE 'client:%'
    ON CONFLICT DO NOTHING;
END $$;

-- Gives a login one role in place of any that it had, or with no role takes it away. It runs with the caller's own
-- rights, so only the owner can use it.
CREATE FUNCTION backsight.admit(who text, new_role text, new_audiences text[]) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target pg_roles;
    owner oid := (SELECT nspowner FROM pg_namespace WHERE nspname = 'backsight');
    appending constant text := 'FUNCTION backsight.lock_chains, backsight.append, backsight.withhold';
    reading constant text := 'TABLE backsight.store, backsight.member, backsight.segment, backsight.withheld';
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
    DELETE FROM backsight.member WHERE login = target.oid;
    IF target.oid <> owner THEN
        EXECUTE format('REVOKE ALL ON %1$s FROM %3$I; REVOKE ALL ON %2$s FROM %3$I', appending, reading, who);
        EXECUTE format('REVOKE ALL ON SCHEMA backsight FROM %I', who);
    END IF;
    IF new_role IS NOT NULL THEN
        INSERT INTO backsight.member VALUES (target.oid, new_role, new_audiences);
        EXECUTE format('GRANT USAGE ON SCHEMA backsight TO %2$I; GRANT SELECT ON %1$s TO %2$I', reading, who);
    END IF;
    IF new_role = 'writer' THEN
        EXECUTE format('GRANT EXECUTE ON %s TO %I', appending, who);
    END IF;
END $$;

REVOKE ALL ON FUNCTION backsight.lock_chains, backsight.append, backsight.withhold, backsight.admit FROM PUBLIC;

SELECT backsight.admit(session_user, 'writer', '{}');
