#![no_main]

use ravelin_fuzz::messages;

ravelin_fuzz::target!(messages::actions, vec![vec![0; 24]]);
