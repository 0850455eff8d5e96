package com.sillysoft.lux;

import java.util.Arrays;

/** A territory as the bots see it. They keep these objects, so the game updates them in place. */
public final class Country {
    final int code;
    final int continent;
    String name;
    int owner = -1;
    int armies;
    /** Armies that came here by fortifying this turn, and may not move again. */
    int moved;
    Country[] neighbours = {};

    public Country(int code, int continent, Object passkey) {
        this.code = code;
        this.continent = continent;
    }

    // The SDK's helpers build scratch copies of the board with these four.

    public void setName(String name, Object passkey) {
        this.name = name;
    }

    public void setOwner(int owner, Object passkey) {
        this.owner = owner;
    }

    public void setArmies(int armies, Object passkey) {
        this.armies = armies;
    }

    public void addToAdjoiningList(Country neighbour, Object passkey) {
        neighbours = Arrays.copyOf(neighbours, neighbours.length + 1);
        neighbours[neighbours.length - 1] = neighbour;
    }

    public int getCode() {
        return code;
    }

    public int getContinent() {
        return continent;
    }

    public String getName() {
        return name;
    }

    public int getOwner() {
        return owner;
    }

    public int getArmies() {
        return armies;
    }

    public int getMoveableArmies() {
        return armies - moved;
    }

    public Country[] getAdjoiningList() {
        return neighbours;
    }

    public boolean canGoto(Country other) {
        return canGoto(other.code);
    }

    public boolean canGoto(int otherCode) {
        for (Country neighbour : neighbours) {
            if (neighbour.code == otherCode) return true;
        }
        return false;
    }

    public int getNumberNeighbors() {
        return neighbours.length;
    }

    public int getNumberPlayerNeighbors(int player) {
        int count = 0;
        for (Country neighbour : neighbours) {
            if (neighbour.owner == player) count++;
        }
        return count;
    }

    public int getNumberNotPlayerNeighbors(int player) {
        return neighbours.length - getNumberPlayerNeighbors(player);
    }

    public int getNumberEnemyNeighbors() {
        return getNumberNotPlayerNeighbors(owner);
    }

    public Country getWeakestEnemyNeighbor() {
        return weakestEnemy(true, 0);
    }

    public Country getWeakestEnemyNeighborInContinent(int continent) {
        return weakestEnemy(false, continent);
    }

    private Country weakestEnemy(boolean anywhere, int continent) {
        Country weakest = null;
        for (Country neighbour : neighbours) {
            boolean counts = neighbour.owner != owner && (anywhere || neighbour.continent == continent);
            if (counts && (weakest == null || neighbour.armies < weakest.armies)) weakest = neighbour;
        }
        return weakest;
    }

    public Country getStrongestNeighborOwnedBy(int player) {
        Country strongest = null;
        for (Country neighbour : neighbours) {
            if (neighbour.owner != player) continue;
            if (strongest == null || neighbour.armies > strongest.armies) strongest = neighbour;
        }
        return strongest;
    }

    @Override
    public String toString() {
        return name;
    }
}
