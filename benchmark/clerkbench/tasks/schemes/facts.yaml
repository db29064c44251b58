# All that a file can say of a person, in the order in which it is drawn. docs/schemes.md explains each key.
#
# In `draw`, the first condition that holds picks the branch; where none does, the fact takes its default. A condition
# may name earlier facts only, which is what keeps a citizen coherent. The weights are chosen to exercise the rules;
# they are not India's statistics. In `says`, `hi` and `hi-Latn`, "|" parts wordings and {} stands for the value.
facts:
  application_date:
    type: date
    draw: {otherwise: {2023-01-01..2026-12-31: 1}}
  age:
    type: number
    means: completed years on the application date
    draw: {otherwise: {1..12: 3, 13..17: 4, 18..25: 15, 26..40: 25, 41..59: 30, 60..74: 17, 75..88: 6}}
  gender:
    type: choice
    label: Gender
    paper: aadhaar_card
    says: "Gender: {}. | Applicant is {}."
    hi: {female: "लिंग: महिला।", male: "लिंग: पुरुष।"}
    hi-Latn: {female: "Ling: mahila.", male: "Ling: purush."}
    draw: {otherwise: {female: 1, male: 1}}
  state:
    type: state
    label: State
    paper: aadhaar_card
    says: "State: {}. | Resident of {}."
    hi: "राज्य: {}।"
    hi-Latn: "Rajya: {}."
  area_type:
    type: choice
    says: "Lives in a place classed as {}. | Address falls in the {} area."
    hi: {rural: ग्रामीण क्षेत्र में निवास।, urban: शहरी क्षेत्र में निवास।}
    hi-Latn: {rural: Gramin kshetra mein niwas., urban: Shahari kshetra mein niwas.}
    draw: {otherwise: {rural: 3, urban: 2}}
  religion:
    type: choice
    says: "Religion: {}. | {} by faith."
    draw:
      state == Punjab: {sikh: 55, hindu: 40, muslim: 3, christian: 2}
      state in (Maharashtra, Gujarat): {hindu: 70, muslim: 12, buddhist: 8, jain: 6, christian: 2, parsi: 2}
      otherwise: {hindu: 76, muslim: 17, christian: 7}
  caste:
    type: choice
    label: Category
    paper: caste_certificate
    disputed: true
    says: "Category: {}. | Belongs to the {} category."
    hi: {General: "वर्ग: सामान्य।", OBC: "वर्ग: अन्य पिछड़ा वर्ग।", SC: "वर्ग: अनुसूचित जाति।", ST: "वर्ग: अनुसूचित जनजाति।"}
    hi-Latn: "Varg: {}."
    draw:
      religion in (jain, parsi): {General: 1}
      religion == muslim: {General: 2, OBC: 3}
      religion == christian: {General: 2, OBC: 2, ST: 1}
      otherwise: {General: 25, OBC: 38, SC: 24, ST: 13}
  marital_status:
    type: choice
    says: "Marital status: {}. | Is {}."
    draw:
      age < 18 or (age < 21 and gender == male): {unmarried: 1}
      age < 28: {unmarried: 1, married: 1}
      age < 60: {unmarried: 1, married: 16, widowed: 2}
      otherwise: {married: 3, widowed: 2}
  occupation:
    type: choice
    default: not_working
    means: a farmer tills own land
    says:
      not_working: Does no work. | Not working.
      student: Is a student. | Full-time student.
      homemaker: Is a homemaker. | Homemaker.
      retired: Has retired from service. | Retired.
      farmer: Is a farmer, tilling own land. | Farmer (owner-cultivator).
      tenant_farmer: Is a tenant farmer. | Farms leased land as a tenant.
      weaver: Is a handloom weaver. | Weaves saris on a handloom.
      shopkeeper: Keeps a kirana shop. | Is a shopkeeper.
      street_vendor: Is a street vendor. | Sells vegetables from a handcart on the street.
      doctor: Is a practising doctor.
      lawyer: Is a practising lawyer.
      otherwise: "Works as a {}. | Occupation: {}. | {} by trade."
    hi:
      farmer: "पेशा: किसान (अपनी ज़मीन पर खेती)।"
      tenant_farmer: "पेशा: बटाईदार किसान।"
      farm_labourer: "पेशा: खेतिहर मज़दूर।"
      street_vendor: "पेशा: रेहड़ी-पटरी विक्रेता।"
      shopkeeper: "पेशा: दुकानदार।"
      weaver: "पेशा: हथकरघा बुनकर।"
      carpenter: "पेशा: बढ़ई।"
      blacksmith: "पेशा: लोहार।"
      potter: "पेशा: कुम्हार।"
      cobbler: "पेशा: मोची।"
      barber: "पेशा: नाई।"
      tailor: "पेशा: दर्ज़ी।"
      homemaker: "पेशा: गृहिणी।"
    hi-Latn:
      farmer: "Pesha: kisan (apni zameen par kheti)."
      farm_labourer: "Pesha: khetihar mazdoor."
      shopkeeper: "Pesha: dukandar."
      weaver: "Pesha: hathkargha bunkar."
      tailor: "Pesha: darzi."
      homemaker: "Pesha: grihini."
    draw:
      age < 6: {not_working: 1}
      age < 15: {student: 1}
      age < 18: {student: 60, farm_labourer: 2, farmer: 1, shopkeeper: 1, tailor: 1, not_working: 3}
      age < 24:
        {student: 30, farmer: 5, farm_labourer: 5, construction_worker: 4, driver: 3, street_vendor: 3, shopkeeper: 4,
         weaver: 3, tailor: 3, carpenter: 2, clerk: 2, not_working: 5}
      age >= 60:
        {retired: 22, not_working: 30, farmer: 20, tenant_farmer: 4, farm_labourer: 4, weaver: 4, potter: 3,
         shopkeeper: 5, street_vendor: 2}
      age >= 52:
        {retired: 8, farmer: 18, tenant_farmer: 5, farm_labourer: 6, shopkeeper: 8, weaver: 5, blacksmith: 3, potter: 3,
         street_vendor: 4, teacher: 3, peon: 3, not_working: 8}
      gender == female:
        {homemaker: 22, farmer: 12, tenant_farmer: 4, farm_labourer: 8, domestic_worker: 6, construction_worker: 3,
         street_vendor: 5, shopkeeper: 6, weaver: 6, tailor: 6, potter: 2, teacher: 5, clerk: 4, peon: 2, doctor: 1,
         lawyer: 1}
      otherwise:
        {farmer: 18, tenant_farmer: 6, farm_labourer: 6, construction_worker: 5, driver: 5, street_vendor: 5,
         shopkeeper: 10, weaver: 5, carpenter: 2, blacksmith: 2, potter: 2, cobbler: 2, mason: 2, barber: 2, teacher: 4,
         clerk: 4, peon: 3, doctor: 1, lawyer: 1, not_working: 4}
  course:
    type: choice
    default: not_studying
    means: now enrolled in
    says:
      class_1_8: Attends school, in the class 1-8 stage.
      class_9_10: Is in class 9. | Studies in class 10.
      class_11_12: Is in class 11. | Studies in class 12.
      diploma: Is doing a polytechnic diploma. | Enrolled in a diploma course.
      degree: Is doing a BA (an ordinary degree). | Enrolled for a B.Com, a non-professional degree.
      professional_degree: Is doing a professional degree (B.Tech). | Enrolled for MBBS, a professional degree.
    draw:
      occupation != student: {not_studying: 1}
      age < 14: {class_1_8: 1}
      age < 16: {class_9_10: 1}
      age < 18: {class_11_12: 1}
      otherwise: {diploma: 2, degree: 4, professional_degree: 2}
  is_hosteller:
    type: flag
    says: Stays in the hostel during term. | Hosteller.
    denies: Day scholar, not in a hostel.
    draw: {"course not in (not_studying, class_1_8)": {yes: 1, no: 2}}
  is_govt_school:
    type: flag
    means: attends a government or aided school
    says: The school is a government one. | Attends a government-aided school.
    denies: The school is private and unaided.
    draw: {"course in (class_1_8, class_9_10, class_11_12)": {yes: 2, no: 1}}
  last_exam_percent:
    type: number
    label: Last exam, per cent
    paper: marksheet
    disputed: true
    says: Scored {}% in the last exam. | Last exam {} per cent.
    hi: पिछली परीक्षा में {}% अंक।
    hi-Latn: Pichhli pariksha mein {}% ank.
    draw: {"course not in (not_studying, class_1_8)": {38..94: 1}}
  board_percentile:
    type: number
    label: Class 12 percentile
    paper: marksheet
    disputed: true
    says: Class 12 board percentile was {}.
    draw: {"course in (diploma, degree, professional_degree)": {55..99: 1}}
  is_govt_employee:
    type: flag
    means: serving or retired
    says: In government service, present or past. | Has a government service record.
    denies: Never held a government job.
    hi: सरकारी सेवा में हैं या रह चुके हैं।
    hi-Latn: Sarkari naukri mein hain ya reh chuke hain.
    draw:
      occupation == peon: {yes: 1}
      occupation in (teacher, clerk, retired): {yes: 1, no: 1}
  is_group_d:
    type: flag
    means: the government post is Group D, Class IV or MTS
    says: Post graded Group D. | Post graded Class IV. | Graded as multi-tasking staff (MTS).
    denies: The post is graded above Group D.
    draw:
      occupation == peon: {yes: 1}
      occupation == retired and is_govt_employee: {yes: 1, no: 2}
  annual_family_income_inr:
    type: rupees
    monthly: true
    means: the whole household's, the applicant's included
    label: Family income
    paper: income_certificate
    disputed: true
    says: Family income is {}. | The whole household together earns {}.
    hi: परिवार की कुल आय {}।
    hi-Latn: Parivar ki kul aay {}.
    draw:
      occupation in (doctor, lawyer): {600000..1500000 by 6000: 1}
      occupation in (teacher, clerk, peon, retired): {300000..1100000 by 2000: 1}
      otherwise: {36000..150000 by 6000: 35, 60000..298000 by 2000: 40, 300000..1100000 by 2000: 25}
  monthly_pension_inr:
    type: rupees
    means: from a former employer
    says: Draws a service pension of {} a month.
    draw: {occupation == retired: {4000..24000 by 500: 1}}
  annual_income_inr:
    type: rupees
    monthly: true
    means: the applicant's own earnings
    says: Own earnings are {}. | Personally earns {}.
    denies: Has no earnings.
    hi: स्वयं की कमाई {}।
    hi-Latn: Khud ki kamai {}.
    draw:
      occupation in (not_working, student, homemaker, retired): {0: 1}
      annual_family_income_inr >= 600000: {180000..540000 by 6000: 1}
      annual_family_income_inr >= 300000: {114000..288000 by 6000: 1}
      annual_family_income_inr >= 120000: {48000..114000 by 6000: 1}
      otherwise: {18000..30000 by 6000: 1}
  is_income_taxpayer:
    type: flag
    means: paid income tax in the last assessment year
    label: Paid income tax in the last assessment year
    paper: verification_report
    disputed: true
    says: Paid income tax in the last assessment year.
    denies: Paid no income tax in the last assessment year.
    hi: पिछले निर्धारण वर्ष में आयकर भरा।
    hi-Latn: Pichhle assessment year mein income tax bhara.
    draw:
      annual_income_inr >= 360000: {yes: 2, no: 1}
      annual_income_inr >= 150000 or monthly_pension_inr >= 20000: {yes: 1, no: 9}
  was_income_taxpayer:
    type: flag
    means: paid it in an earlier year
    says: Paid income tax once, some years ago. | Was an income-tax payer four years back.
    denies: Paid no income tax in any earlier year.
    draw: {age >= 26 and annual_family_income_inr >= 200000: {yes: 1, no: 11}}
  has_epfo_or_esic:
    type: flag
    label: Member of EPFO or ESIC
    paper: verification_report
    disputed: true
    says: Is a member of the EPFO. | Still covered by ESIC through a factory job.
    denies: Not a member of EPFO or ESIC.
    draw:
      occupation in (teacher, clerk) and not is_govt_employee: {yes: 3, no: 1}
      annual_income_inr > 0 and 18 <= age < 58 and not is_govt_employee: {yes: 1, no: 14}
  is_bpl:
    type: flag
    means: on the below-poverty-line list
    label: On the BPL list
    paper: verification_report
    disputed: true
    says: The family is on the BPL list. | Listed as below the poverty line.
    denies: Not on the BPL list. | APL family, not BPL.
    hi: परिवार बीपीएल सूची में है।
    hi-Latn: Parivar BPL soochi mein hai.
    draw: {annual_family_income_inr <= 120000: {yes: 2, no: 1}}
  is_secc_listed:
    type: flag
    means: on the SECC 2011 list
    label: On the SECC 2011 list
    paper: verification_report
    disputed: true
    says: Household figures in the SECC 2011 list. | Found in SECC 2011.
    denies: Not found in the SECC 2011 list.
    hi: SECC 2011 सूची में नाम है।
    hi-Latn: SECC 2011 list mein naam hai.
    draw:
      is_bpl: {yes: 1, no: 1}
      annual_family_income_inr < 700000: {yes: 1, no: 6}
  house_type:
    type: choice
    label: House
    paper: verification_report
    disputed: true
    says:
      houseless: The family is houseless. | Houseless; sleeps in a shelter.
      rented: Lives in a rented room and owns no house. | House is rented.
      otherwise: "Lives in own {} house. | House: {}."
    hi: {kutcha: अपना कच्चा मकान है।, pucca: अपना पक्का मकान है।, rented: किराये के मकान में निवास।}
    hi-Latn: {kutcha: Apna kachcha makan hai., pucca: Apna pakka makan hai., rented: Kiraye ke makan mein niwas.}
    draw:
      annual_family_income_inr <= 120000: {houseless: 1, kutcha: 6, semi_pucca: 6, rented: 2, pucca: 8}
      annual_family_income_inr < 700000: {kutcha: 1, semi_pucca: 3, rented: 2, pucca: 12}
      otherwise: {rented: 1, pucca: 5}
  has_four_wheeler:
    type: flag
    means: the household owns a car, jeep or tractor
    label: Household owns a four-wheeler
    paper: verification_report
    disputed: true
    says: The household owns a tractor. | The family has an old jeep.
    denies: The household's only vehicle is a motorcycle. | No four-wheeler in the family.
    hi: परिवार के पास ट्रैक्टर है।
    hi-Latn: Parivar ke paas tractor hai.
    draw: {annual_family_income_inr >= 250000: {yes: 1, no: 4}}
  has_lpg:
    type: flag
    means: a gas connection in the person's own name
    label: LPG connection in own name
    paper: verification_report
    disputed: true
    says: Has an LPG connection in own name. | Named holder of a cooking gas connection.
    denies: No LPG connection in own name.
    hi: अपने नाम पर गैस कनेक्शन है।
    hi-Latn: Apne naam par gas connection hai.
    draw: {age >= 18 and house_type != houseless: {yes: 1, no: 1}}
  has_aadhaar:
    type: flag
    says: Is enrolled for Aadhaar.
    denies: Not yet enrolled for Aadhaar.
    draw: {otherwise: {yes: 24, no: 1}}
  has_bank_account:
    type: flag
    says: Has a savings account in own name. | Holds a bank a/c.
    denies: Has no bank account. | Never opened a bank a/c.
    hi: अपने नाम का बैंक खाता है।
    hi-Latn: Apne naam ka bank khata hai.
    draw:
      age < 10: {no: 1}
      annual_family_income_inr >= 300000 and age >= 18: {yes: 1}
      otherwise: {yes: 5, no: 1}
  land_ownership_acres:
    type: acres
    means: in the applicant's own name
    label: Area owned
    paper: land_record
    disputed: true
    says: Owns {} of farmland. | Farmland in own name comes to {}.
    denies: Owns no land.
    hi: अपने नाम पर {} खेती की ज़मीन है।
    hi-Latn: Apne naam par {} kheti ki zameen hai.
    draw:
      occupation == farmer: {0.25..5 by 0.25: 3, 5.25..12 by 0.25: 1}
      occupation not in (farm_labourer, tenant_farmer, student) and age >= 24 and house_type != houseless:
        {0: 9, 0.25..6 by 0.25: 1}
  is_irrigated:
    type: flag
    means: that land is irrigated
    says: The land is irrigated by a borewell. | All the land is canal-irrigated.
    denies: The land is rain-fed, not irrigated.
    hi: ज़मीन सिंचित है।
    hi-Latn: Zameen sinchit hai.
    draw: {land_ownership_acres > 0: {yes: 1, no: 1}}
  notified_crop:
    type: choice
    default: no_crop
    says: Grows a notified {} crop. | This season's crop is a notified {} crop.
    denies: Grows no notified crop.
    draw:
      occupation in (farmer, tenant_farmer): {kharif: 3, rabi: 3, commercial: 1, no_crop: 4}
      land_ownership_acres > 0: {kharif: 1, no_crop: 3}
  crop_value_inr:
    type: rupees
    says: Sum to be insured on the crop is {}. | Crop valued at {}.
    draw: {notified_crop != no_crop: {15000..140000 by 500: 1}}
  wants_manual_work:
    type: flag
    says: Wants unskilled manual work. | Asks for manual labour on public works.
    denies: Does not want manual work.
    hi: अकुशल मज़दूरी का काम चाहिए।
    hi-Latn: Akushal mazdoori ka kaam chahiye.
    draw: {annual_family_income_inr < 200000 and 16 <= age < 66 and occupation != student: {yes: 1, no: 3}}
  new_venture:
    type: choice
    default: no_venture
    means: a first enterprise now planned
    says: Plans a first enterprise, in {}. | Wants to set up a new {} unit, a first venture.
    denies: Plans no new enterprise.
    draw:
      17 <= age < 56 and occupation not in (student, retired, doctor, lawyer) and not is_govt_employee:
        {manufacturing: 1, services: 1, no_venture: 26}
  classes_passed:
    type: number
    means: highest school class passed
    label: Highest class passed
    paper: marksheet
    disputed: true
    says: Highest class passed is {}. | Left school after passing class {}.
    draw:
      new_venture != no_venture and occupation in (teacher, clerk): {12: 1}
      new_venture != no_venture: {4..12: 1}
  loan_inr:
    type: rupees
    means: the loan sought
    label: Loan sought
    paper: bank_letter
    disputed: true
    says: Seeks a loan of {}. | Loan wanted comes to {}.
    denies: Seeks no loan.
    hi: "{} का ऋण चाहिए।"
    hi-Latn: "{} ka loan chahiye."
    draw:
      new_venture != no_venture: {150000..390000 by 10000: 4, 400000..990000 by 10000: 3, 1000000..3500000 by 50000: 3}
      occupation in (farmer, tenant_farmer): {0: 1, 20000..420000 by 5000: 5}
      occupation == weaver: {0: 1, 20000..200000 by 5000: 2}
      occupation in (shopkeeper, tailor, driver) and annual_family_income_inr >= 300000 and age >= 24:
        {0: 3, 1000000..1500000 by 50000: 1}
  project_cost_inr:
    type: rupees
    label: Project cost
    paper: bank_letter
    says: The project will cost {}. | Project cost is put at {}.
    draw:
      new_venture == no_venture: {0: 1}
      loan_inr >= 2000000: {3600000..5600000 by 50000: 1}
      loan_inr >= 1000000: {2000000..2600000 by 50000: 1}
      loan_inr >= 400000: {1000000..1400000 by 10000: 1}
      otherwise: {400000..850000 by 10000: 1}
  had_subsidy:
    type: flag
    means: for an earlier enterprise
    says: Took a government enterprise subsidy once, for a unit that never opened.
    denies: Never had an enterprise subsidy.
    draw: {new_venture != no_venture and age >= 24: {yes: 1, no: 7}}
  is_defaulter:
    type: flag
    label: In default on a loan
    paper: bank_letter
    disputed: true
    says: Is in default on an old bank loan.
    denies: An old loan was repaid in full; no default.
    hi: पुराने बैंक ऋण में डिफ़ॉल्टर।
    hi-Latn: Purane bank loan mein defaulter.
    draw: {loan_inr > 0 and age >= 24: {yes: 1, no: 9}}
  turnover_inr:
    type: rupees
    monthly: true
    means: yearly
    says: The shop's turnover is {}.
    draw:
      occupation == shopkeeper and annual_income_inr >= 240000: {3000000..20000000 by 100000: 1}
      occupation == shopkeeper: {300000..1800000 by 60000: 1}
  has_vending_certificate:
    type: flag
    says: Holds a certificate of vending.
    denies: Has no vending certificate.
    draw:
      occupation == street_vendor: {yes: 2, no: 1}
      occupation in (shopkeeper, cobbler) and annual_income_inr < 150000: {yes: 1, no: 9}
  deposit_inr:
    type: rupees
    means: the sum ready to be deposited
    says: Has {} ready to deposit. | A deposit of {} is planned.
    denies: Has nothing to deposit.
    hi: जमा करने के लिए {} हैं।
    hi-Latn: Jama karne ke liye {} hain.
    draw:
      age < 13 and annual_family_income_inr >= 500000: {30000..200000 by 5000: 1}
      age < 13: {1000..24000 by 1000: 1}
      occupation == retired: {0: 1, 200000..3600000 by 50000: 3}
      age >= 52 and not is_bpl: {0: 3, 20000..400000 by 10000: 1}
  disability_percent:
    type: number
    label: Disability, per cent
    paper: disability_certificate
    disputed: true
    says: Has a disability of {}%.
    denies: Has no disability.
    hi: "{}% दिव्यांगता है।"
    hi-Latn: "{}% divyangta hai."
    draw: {"occupation in (not_working, student, homemaker, tailor)": {0: 10, 40..100 by 5: 1}}
  newborn:
    type: choice
    default: no_birth
    means: a child born to the applicant in the last year
    says:
      first_child: Gave birth to her first child, a boy. | Has had her first baby, a girl.
      second_child_girl: Gave birth to her second child, a girl.
      second_child_boy: Gave birth to her second child, a boy.
      later_child: Gave birth to her third child, a girl.
    draw:
      gender == female and marital_status == married and 20 <= age < 24: {first_child: 1, no_birth: 3}
      gender == female and marital_status == married and 24 <= age < 40:
        {first_child: 1, second_child_girl: 1, second_child_boy: 1, later_child: 1, no_birth: 16}
  days_since_birth:
    type: number
    says: The baby is {} days old on the application date.
    draw: {newborn != no_birth: {10..360: 1}}
  delivery:
    type: choice
    default: no_birth
    means: where that child was born
    says:
      public_facility: Delivered at the government health centre, a public facility.
      accredited_hospital: Delivered at an accredited private hospital.
      unaccredited_clinic: Delivered at a private clinic that is not accredited.
      home: Delivered at home.
    draw: {newborn != no_birth: {public_facility: 4, accredited_hospital: 2, unaccredited_clinic: 2, home: 2}}
  earner_died_at_age:
    type: number
    means: the age at which the household's main earner recently died
    says: The household's main earner died recently, aged {}.
    draw:
      marital_status == widowed and 28 <= age < 45: {0: 1, 32..48: 1}
      marital_status == widowed and 45 <= age < 64: {0: 1, 49..67: 1}

  # Particulars, which forms ask for and no rule tests. They have no default.
  date_of_birth:
    type: date
    label: Date of birth
    paper: aadhaar_card
    says: Born on {}. | DOB {}.
    hi: जन्म तिथि {}।
    hi-Latn: Janm tithi {}.
  district: {type: name, label: District, paper: aadhaar_card, says: "District: {}. | Distt. {}.", hi: "ज़िला: {}।"}
  village: {type: name, label: Village or locality, paper: aadhaar_card, says: "Village or locality: {}."}
  aadhaar_number: {type: aadhaar, label: Aadhaar no., paper: aadhaar_card, says: "Aadhaar {}. | UID (Aadhaar) {}."}
  bank_account_number: {type: account, label: A/c no., paper: passbook, says: "Bank a/c no. {}.", hi: "खाता संख्या {}।"}
  ifsc_code: {type: ifsc, label: IFSC, paper: passbook, says: "IFSC {}. | The branch's IFSC is {}."}
  mobile_number:
    {type: mobile, label: Mobile, paper: verification_report, says: "Mobile {}. | Own mob. no. {}.", hi: "मोबाइल {}।"}
  ration_card_number: {type: digits, label: Card no., paper: ration_card, says: "Ration card no. {}."}
  survey_number: {type: survey, label: Survey no., paper: land_record, says: "Survey no. of the plot is {}."}
  roll_number: {type: digits, label: Roll no., paper: marksheet, says: "Roll no. {}."}
  nominee_name: {type: name, says: "Names {} as nominee. | Nominee to be {}."}
  guardian_name: {type: name, says: "Guardian: {}. | Came with guardian {}."}

# One relative may matter to the rules. These lines draw who that is; kin_X is the relative's fact X.
relative:
  kin_relation:
    marital_status == married and age < 45: {nobody: 26, spouse: 6, father: 3, brother: 3}
    marital_status == married: {nobody: 26, spouse: 6, son: 6}
    age < 45: {nobody: 7, father: 3}
    marital_status == widowed: {nobody: 7, son: 3}
    otherwise: {nobody: 7, brother: 3}
  kin_lives_with:
    kin_relation == spouse or age < 18: {yes: 1}
    otherwise: {yes: 1, no: 1}
  kin_occupation:
    kin_relation == nobody or (kin_lives_with and annual_family_income_inr < 400000): {not_working: 1}
    (kin_relation == father and age >= 36) or (kin_relation in (spouse, brother) and age >= 63): {retired: 1}
    otherwise: {teacher: 4, clerk: 4, peon: 3, shopkeeper: 3, doctor: 1, lawyer: 1}
  kin_is_govt_employee:
    kin_occupation == peon: {yes: 1}
    kin_occupation in (teacher, clerk, retired): {yes: 2, no: 1}
    otherwise: {no: 1}
  kin_is_group_d:
    kin_occupation == peon: {yes: 1}
    kin_occupation == retired and kin_is_govt_employee: {yes: 1, no: 2}
    otherwise: {no: 1}
  kin_monthly_pension_inr:
    kin_occupation == retired: {4000..20000 by 500: 1}
    otherwise: {0: 1}
  kin_is_income_taxpayer:
    kin_occupation not in (not_working, peon, retired): {yes: 1, no: 1}
    otherwise: {no: 1}
  kin_has_lpg:
    kin_relation != nobody and not has_lpg and house_type != houseless: {yes: 1, no: 1}
    otherwise: {no: 1}
