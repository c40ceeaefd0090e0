; A ferry that holds one car. A crossing costs its distance.
(define (domain ferry)
  (:requirements :typing :negative-preconditions :equality :action-costs)
  (:types car bank)
  (:predicates (at ?c - car ?b - bank) (aboard ?c - car) (moored ?b - bank) (loaded))
  (:functions (distance ?from ?to - bank) (total-cost))
  (:action sail
    :parameters (?from ?to - bank)
    :precondition (and (moored ?from) (not (= ?from ?to)))
    :effect (and (moored ?to) (not (moored ?from)) (increase (total-cost) (distance ?from ?to))))
  (:action board
    :parameters (?c - car ?b - bank)
    :precondition (and (at ?c ?b) (moored ?b) (not (loaded)))
    :effect (and (aboard ?c) (loaded) (not (at ?c ?b)) (increase (total-cost) 1)))
  (:action land
    :parameters (?c - car ?b - bank)
    :precondition (and (aboard ?c) (moored ?b))
    :effect (and (at ?c ?b) (not (aboard ?c)) (not (loaded)) (increase (total-cost) 1))))
