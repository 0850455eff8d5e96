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
%   From is the player's, and borders on To, which is a foe's whom the player would attack.
front(Player, From, To) :-
    owner(From, Player),
    neighbor(From, To),
    \+ owner(To, Player),
    \+ ( owner(To, Other), spares(Player, Other) ).

% A truce is kept for as long as there is somebody else to fight.
spares(Player, Other) :-
    teammate(Player, Other).
spares(Player, Other) :-
    truce(Player, Other),
    once(( player(Rival), Rival \== Player, \+ neutral(Rival), \+ eliminated(Rival),
           \+ teammate(Player, Rival), \+ truce(Player, Rival) )).

border(Player, Territory) :-
    owner(Territory, Player),
    once(front(Player, Territory, _)).

inland(Player, Territory) :-
    owner(Territory, Player),
    \+ front(Player, Territory, _).

%!  attack_chance(+From, +To, -Chance)
%   Fails if From has no army to attack with, or the trench rule holds it back.
attack_chance(From, To, Chance) :-
    \+ taken(From),
    army(From, Stack),
    Attackers is Stack - 1,
    Attackers > 0,
    army(To, Defenders),
    victory(Attackers, Defenders, Chance).

%!  threat(+Player, +Territory, -Armies)
%   The largest stack of a foe's that can attack the territory, or 0.
threat(Player, Territory, Armies) :-
    findall(Stack,
            ( neighbor(From, Territory), owner(From, Foe), Foe \== Player,
              \+ teammate(Player, Foe), army(From, Stack) ),
            Stacks),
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
