-- What a player has chosen to show on their table. 0 is the plain one.
ALTER TABLE players ADD COLUMN card_back BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN table_colour BIGINT NOT NULL DEFAULT 0;

-- Roles for sale. `days` is 0 for one that never ends. `unseen` is a JSON list of the channels that
-- the bot could not view when it was listed, which the manager vouched for.
CREATE TABLE shop_roles (
    guild BIGINT NOT NULL,
    role BIGINT NOT NULL,
    price BIGINT NOT NULL,
    days BIGINT NOT NULL,
    unseen TEXT NOT NULL,
    PRIMARY KEY (guild, role)
) {clustered};

-- `id` is that of the press which bought it. `paid` is the price, less any refund.
CREATE TABLE purchases (
    player BIGINT NOT NULL,
    id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    item BIGINT NOT NULL,
    paid BIGINT NOT NULL,
    state TEXT NOT NULL,
    ends BIGINT NOT NULL,
    PRIMARY KEY (player, id)
) {clustered};
