% Chooses the borders of a map whose continents are known, and prices the continents.
%
% edge(A,B,Wish,Rank)  A and B may share a border; no two such edges cross. The seed would like
%                      one (Wish = 1) or not (0), and wishes of high rank are granted first
% in(T,C)              T belongs to continent C
% borders(Least,Most)  gateways(Least,Most)  chokepoints(Least,Most)

territory(T) :- in(T,_).
continent(C) :- in(_,C).

{ link(A,B) } :- edge(A,B,_,_).
border(A,B) :- link(A,B).
border(B,A) :- link(A,B).
:- territory(T), borders(Least,Most), not Least { border(T,_) } Most.

% Each continent hangs together by its own borders, and the continents by those between them.
inland(T) :- continent(C), T = #min { U : in(U,C) }.
inland(B) :- inland(A), border(A,B), in(A,C), in(B,C).
:- territory(T), not inland(T).

crossing(A,C,D) :- border(A,B), in(A,C), in(B,D), C != D.
joined(0).
joined(D) :- joined(C), crossing(_,C,D).
:- continent(C), not joined(C).

% A gateway is a territory that must be guarded to hold its continent.
gateway(T,C) :- crossing(T,C,_).
:- continent(C), gateways(Least,Most), not Least { gateway(_,C) } Most.

% A continent is as hard to hold as it has territories to take and gateways to guard.
% It pays two armies for every five of those, rounded, and at least one.
burden(C,N) :- continent(C), N = #count { T,take : in(T,C); T,guard : gateway(T,C) }.
bonus(C,(2*N+2)/5) :- burden(C,N), N > 1.
bonus(C,1) :- burden(C,1).

% Without a chokepoint the map would fall apart. The parts below tie this guess to the borders.
{ chokepoint(T) } :- territory(T).
:- chokepoints(Least,Most), not Least { chokepoint(T) } Most.

#heuristic link(A,B) : edge(A,B,1,Rank). [2000+Rank, true]
#heuristic link(A,B) : edge(A,B,0,Rank). [2000+Rank, false]
#heuristic chokepoint(T) : territory(T). [1+T, false]

#show link/2.
#show bonus/2.
#show chokepoint/1.


% An answer had some land hang on t alone. bypass(t,A,B) are the other edges out of that land.
#program suspect(t).

:- not chokepoint(t), #false : link(A,B), bypass(t,A,B).


% This settles the guess, but is as large as the map. So it comes only when suspecting has failed.
#program examine(t).

around(t,S) :- S = #min { U : territory(U), U != t }.
around(t,B) :- around(t,A), border(A,B), B != t.
splits(t) :- border(t,U), not around(t,U).
:- splits(t), not chokepoint(t).
:- chokepoint(t), not splits(t).
