#![no_main]

use ravelin_fuzz::messages;

ravelin_fuzz::target!(messages::to_client, messages::from_a_server());
