package com.sillysoft.lux;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The map, with the owners and armies that stand on it. */
final class World {
    record Continent(String name, int bonus) {}

    final List<Continent> continents = new ArrayList<>();
    final Country[] countries;
    private final Map<String, Country> byName = new HashMap<>();

    /** Each row is a territory: its name, its continent, that continent's bonus, its neighbours. */
    World(List<String[]> rows) {
        countries = new Country[rows.size()];
        for (int code = 0; code < countries.length; code++) {
            String[] row = rows.get(code);
            Continent continent = new Continent(row[1], Integer.parseInt(row[2]));
            if (!continents.contains(continent)) continents.add(continent);
            countries[code] = new Country(code, continents.indexOf(continent), null);
            countries[code].name = row[0];
            byName.put(row[0], countries[code]);
        }
        for (Country country : countries) {
            String[] row = rows.get(country.code);
            for (int i = 3; i < row.length; i++) country.addToAdjoiningList(named(row[i]), null);
        }
    }

    Country named(String name) {
        Country country = byName.get(name);
        IllegalMove.unless(country != null, "no such territory");
        return country;
    }

    List<Country> heldBy(int player) {
        List<Country> held = new ArrayList<>();
        for (Country country : countries) {
            if (country.owner == player) held.add(country);
        }
        return held;
    }

    int countHeld(int player) {
        int count = 0;
        for (Country country : countries) {
            if (country.owner == player) count++;
        }
        return count;
    }

    int armiesOf(int player) {
        int total = 0;
        for (Country country : countries) {
            if (country.owner == player) total += country.armies;
        }
        return total;
    }

    int income(int player) {
        int held = countHeld(player);
        if (held == 0) return 0;
        boolean[] broken = new boolean[continents.size()];
        for (Country country : countries) broken[country.continent] |= country.owner != player;
        int income = Math.max(3, held / 3);
        for (int i = 0; i < broken.length; i++) {
            if (!broken[i]) income += continents.get(i).bonus();
        }
        return income;
    }
}
