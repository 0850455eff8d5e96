% What the shipped bots share. Any bot may load it with :- use_module(library(risk_tactics)).

:- module(risk_tactics, [
    front/3, border/2, inland/2, attack_chance/3, threat/3, best/3, towards_front/3,
    restless/0, patience/2
]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).

:- meta_predicate best(?, ?, 0).

%!  front(?Player, ?From, ?To)
%   From is the player's, and borders on To, which is someone else's.
front(Player, From, To) :-
    owner(From, Player),
    neighbor(From, To),
    \+ owner(To, Player).

border(Player, Territory) :-
    owner(Territory, Player),
    once(front(Player, Territory, _)).

inland(Player, Territory) :-
    owner(Territory, Player),
    \+ front(Player, Territory, _).

%!  attack_chance(+From, +To, -Chance)
%   Fails if From has no army to attack with.
attack_chance(From, To, Chance) :-
    army(From, Stack),
    Attackers is Stack - 1,
    Attackers > 0,
    army(To, Defenders),
    victory(Attackers, Defenders, Chance).

%!  threat(+Player, +Territory, -Armies)
%   The largest foreign stack that can attack the territory, or 0.
threat(Player, Territory, Armies) :-
    findall(Stack, (neighbor(Foe, Territory), \+ owner(Foe, Player), army(Foe, Stack)), Stacks),
    max_list([0|Stacks], Armies).

%!  best(?Score, ?Choice, :Goal)
%   Binds Choice as in the solution of Goal with the highest Score. Fails if there is none.
best(Score, Choice, Goal) :-
    aggregate_all(max(Score, Choice), Goal, max(Score, Choice)).

%!  towards_front(+Player, -From, -To)
%   The largest inland stack takes a step on a shortest way to a border.
towards_front(Player, From, To) :-
    findall(Border, border(Player, Border), Found),
    sort(Found, Borders),
    best(Stack, From-To, ( way_out(Player, Borders, Borders, From, To), army(From, Stack) )),
    Stack > 1.

way_out(Player, Ring, Seen, From, To) :-
    findall(Inner-Outer,
            ( member(Outer, Ring), neighbor(Inner, Outer), owner(Inner, Player),
              \+ ord_memberchk(Inner, Seen) ),
            Steps),
    Steps \== [],
    (   member(From-To, Steps)
    ;   setof(Inner, Outer^member(Inner-Outer, Steps), Next),
        ord_union(Seen, Next, Wider),
        way_out(Player, Next, Wider, From, To)
    ).

%!  restless
%   The game has gone on for so long that it may be deadlocked.
restless :-
    round(Round),
    Round > 10.

%!  patience(+Usual, -Threshold)
%   Breaks deadlocks: after round 10 the chance that a bot asks for falls, down to 0.3.
patience(Usual, Threshold) :-
    round(Round),
    Threshold is max(0.3, Usual - 0.01 * max(0, Round - 10)).
