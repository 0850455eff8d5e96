% Reinforces a border, attacks when victory is likely, and moves inland armies out.

border(Player, Territory) :-
    owner(Territory, Player),
    neighbor(Territory, Other),
    \+ owner(Other, Player).

place_army(Player, Territory) :-
    border(Player, Territory).

attack(Player, From, To) :-
    owner(From, Player),
    neighbor(From, To),
    \+ owner(To, Player),
    army(From, Stack),
    army(To, Defenders),
    Attackers is Stack - 1,
    victory(Attackers, Defenders, Chance),
    Chance > 0.7.

move(Player, From, To) :-
    owner(From, Player),
    \+ border(Player, From),
    neighbor(From, To),
    border(Player, To).
