package com.sillysoft.lux;

import java.util.List;

/**
 * A run, as run.py describes it in system properties.
 *
 * @param measured the name of the player being measured, escaped for JSON
 * @param opponents the Lux bots that follow it in turn order
 * @param limits the fields that every request to the engine carries beside the position
 * @param fortify the rule that the engine plays by: one_step or adjacent
 * @param recordPrefix the start of each record's path, or null to keep none
 */
record Options(
        String measured,
        List<String> opponents,
        boolean flatCards,
        boolean randomArmies,
        int games,
        long seed,
        String limits,
        String fortify,
        String recordPrefix) {

    static Options fromProperties() {
        return new Options(
                System.getProperty("measured"),
                List.of(System.getProperty("opponents").split(",")),
                Boolean.getBoolean("flat_cards"),
                Boolean.getBoolean("random_armies"),
                Integer.getInteger("games"),
                Long.getLong("seed"),
                System.getProperty("limits"),
                System.getProperty("fortify"),
                System.getProperty("record_prefix"));
    }
}
